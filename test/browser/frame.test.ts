import { expect, test } from "vitest";
import { CHOICES, serve, voting } from "../inspector/serve.js";
import { sandbox } from "../support/sandbox.js";
import { expectText, PHONE, region, showTab, withBrowser } from "./browser.js";

const open = withBrowser();

const WIDE = `${"x".repeat(300)}\n\n\`\`\`\n${"y".repeat(300)}\n\`\`\`\n\n|${"a|".repeat(40)}\n|${"-|".repeat(40)}\n`;

async function served(...questions) {
  const box = sandbox();
  box.table({ ash: voting("SQLite"), elm: { text: WIDE } });
  for (const question of questions) await box.run(["consult", question, ...CHOICES]);
  return serve(box);
}

test("the keyboard alone searches, opens a run and changes its view, and the address keeps the place", async () => {
  const { url, server } = await served("该用哪个数据库？", "Which queue?");
  const page = await open(url);
  const title = page.getByRole("heading", { level: 1 });
  const runs = page.getByRole("navigation", { name: "Runs" });
  await expectText(title).toBe("Which queue?");

  await page.keyboard.press("/");
  await page.keyboard.type("数据");
  await expect.poll(() => runs.getByRole("link").allInnerTexts()).toEqual([expect.stringContaining("数据库")]);
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expectText(title).toBe("该用哪个数据库？");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await expectText(page.locator(".tabs [aria-current]")).toBe("Changes");

  await page.reload();
  await expectText(page.locator(".tabs [aria-current]")).toBe("Changes");
  await expectText(title).toBe("该用哪个数据库？");
  await runs.getByRole("combobox").selectOption("failed");
  await expectText(runs).toContain("No run matches.");
  server.kill();
  await expectText(runs.getByRole("alert")).toContain("is not responding");
});

test("on a phone the list and the run take turns, and nothing is wider than the screen", async () => {
  const page = await open((await served(`Why ${"z".repeat(200)}?`)).url, PHONE);
  await page.getByRole("link", { name: "Why" }).click();
  await region(page, "Split").waitFor();
  for (const tab of ["changes", "timeline", "prompts", "request", "answers"]) {
    await showTab(page, tab);
    await expectText(page.locator(".tabs [aria-current]")).toMatch(new RegExp(tab, "i"));
    expect(await page.getByRole("main").evaluate((main) => main.scrollWidth), tab).toBe(PHONE.viewport.width);
  }
  await page.getByRole("link", { name: "All runs" }).click();
  await expect.poll(() => page.getByRole("searchbox").isVisible()).toBe(true);
});

test("colours follow the system until the switch is pressed", async () => {
  const page = await open((await served()).url, { colorScheme: "dark" });
  const red = () => page.evaluate("Number(/\\d+/.exec(getComputedStyle(document.body).backgroundColor))");
  expect(await red()).toBeLessThan(40);
  await page.getByRole("button", { name: "Dark colours", pressed: true }).click();
  await expect.poll(red).toBeGreaterThan(220);
});
