import { expect, test } from "vitest";
import { CHOICES, serve, voting } from "../inspector/serve.js";
import { sandbox } from "../support/sandbox.js";
import { checkEveryTab, expectText, findLayoutFaults, PHONE, pressKeys, region, withBrowser } from "./browser.js";

const open = withBrowser({ colorScheme: "dark" });

const WIDE = `${"x".repeat(300)}\n\n\`\`\`\n${"y".repeat(300)}\n\`\`\`\n\n|${"a|".repeat(40)}\n|${"-|".repeat(40)}\n`;

async function served(...questions) {
  const box = sandbox();
  box.table({ ash: voting("SQLite"), elm: { text: WIDE } });
  for (const question of questions) await box.run(["consult", question, ...CHOICES]);
  return { box, ...(await serve(box)) };
}

test("the keyboard alone searches, opens a run and changes its view, and the address keeps the place", async () => {
  const { url, server } = await served("该用哪个数据库？", "Which queue?");
  const page = await open(url, { viewport: { width: 1440, height: 500 } });
  const title = page.getByRole("heading", { level: 1 });
  const runs = page.getByRole("navigation", { name: "Runs" });
  await expectText(title).toBe("Which queue?");

  await page.keyboard.press("/");
  await page.keyboard.type("数据");
  await expect.poll(() => runs.getByRole("link").allInnerTexts()).toEqual([expect.stringContaining("数据库")]);
  await pressKeys(page, "ArrowDown", "Enter");
  await expectText(title).toBe("该用哪个数据库？");
  await pressKeys(page, "PageDown");
  await expect.poll(() => page.getByRole("main").evaluate((main) => main.scrollTop)).toBeGreaterThan(0);
  await pressKeys(page, "Tab", "Tab", "Enter");
  await expectText(page.locator(".tabs [aria-current]")).toBe("Changes");

  await page.reload();
  await expectText(page.locator(".tabs [aria-current]")).toBe("Changes");
  await expectText(title).toBe("该用哪个数据库？");
  expect(await page.getByRole("searchbox").inputValue()).toBe("数据");
  await runs.getByRole("combobox").selectOption("failed");
  await expectText(runs).toContain("No run matches.");
  server.kill();
  await expectText(runs.getByRole("alert")).toContain("is not responding");
});

test("on a phone the list and the run take turns, and nothing is wider than the screen", async () => {
  const page = await open((await served(`Why ${"z".repeat(200)}?`)).url, PHONE);
  await page.getByRole("link", { name: "Why" }).click();
  await region(page, "Split").waitFor();
  await checkEveryTab(page, async (tab) => expect(await findLayoutFaults(page), tab).toEqual([]));
  await page.getByRole("link", { name: "All runs" }).click();
  await expect.poll(() => page.getByRole("searchbox").isVisible()).toBe(true);
});

test("colours follow the system until the switch is pressed, and a reload keeps the choice", async () => {
  const page = await open((await served()).url);
  const red = () => page.evaluate("Number(/\\d+/.exec(getComputedStyle(document.body).backgroundColor))");
  expect(await red()).toBeLessThan(40);
  await page.getByRole("button", { name: "Dark colours", pressed: true }).click();
  await expect.poll(red).toBeGreaterThan(220);
  await page.reload();
  await page.getByRole("button", { name: "Dark colours", pressed: false }).waitFor();
  expect(await red()).toBeGreaterThan(220);
});

test("a search shows what matched, and finds a run by a part of its id", async () => {
  const { url, box } = await served("Which queue?", "Which cache?");
  const [id] = box.runIds();
  const page = await open(url);
  const runs = page.getByRole("navigation", { name: "Runs" });
  const search = async (words, snippets) => {
    await page.getByRole("searchbox").fill(words);
    await expect.poll(() => runs.locator(".snippet").allInnerTexts()).toEqual(snippets);
  };
  await search("queue writes", ["…takes many writes at once."]);
  expect(await runs.locator("mark").allInnerTexts()).toEqual(["queue", "writes"]);
  await search(id, [id]);
  await search("cache", []);
  await search(id.slice(-6).toUpperCase(), [id]);
});

test("the page follows the newest run until something is chosen, and a reload keeps the seat and the round", async () => {
  const { url, box } = await served("First?");
  const page = await open(url);
  const title = page.getByRole("heading", { level: 1 });
  await expectText(title).toBe("First?");
  await box.run(["consult", "Second?", ...CHOICES]);
  await expectText(title).toBe("Second?");

  for (const name of ["Round 1", "Ash"]) await page.getByRole("button", { name }).click();
  await box.run(["consult", "Third?", ...CHOICES]);
  await page.getByRole("link", { name: "Third?" }).waitFor();
  await page.reload();
  await expectText(title).toBe("Second?");
  expect(await page.locator("main [aria-pressed=true]").allInnerTexts()).toEqual(["Round 1", "Ash"]);
  expect(await page.locator(".seats .card").count()).toBe(1);
  await page.getByRole("link", { name: "First?" }).click();
  await expect.poll(() => page.locator("main [aria-pressed=true]").allInnerTexts()).toEqual(["Latest", "All"]);
});
