import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import {
  checkEveryTab,
  expectText,
  findLayoutFaults,
  PHONE,
  publish,
  region,
  showTab,
  withBrowser,
} from "./browser.js";

const open = withBrowser();

const CHOICES = ["Idempotency key", "Serializable transactions"];
const STEPS = Array.from(
  { length: 30 },
  (_, n) =>
    `**Step ${n}.** Worker w${n} reads batch b${n}, holds lease l${n} and writes receipt r${n}. A crash between the charge and the receipt leaves the order open, so the retry has to find the first charge before it makes another.`,
).join("\n\n");
const CHINESE = `**结论：**这个方案可行，见[扣减逻辑](src/库存.ts#L7)和 [src/a.ts](src/a.ts#L7-L9)。

| 阶段 | 位置 | 主要风险 |
|---|---|---|
| 预热缓存 | \`services/inventory/src/main/java/com/example/stock/DeductionService.java\` | 主从切换会丢失已确认的写入<br>需要每日对账 |

Lint src/**/*.ts and test/**/*.ts, and keep the <br> tag.`;

const vote = (prose, answer, more = "") => ({
  text: `${prose}\n\nPOSITION: Pass \`**options\` to __init__.\nANSWER: ${answer}\n${more}`,
});
const steady = (prose) => vote(prose, "A");

async function consult(table, args = []) {
  const box = sandbox();
  box.write("pay.js", "pay();\n");
  box.table(table);
  await box.run([
    "consult",
    "How do we stop double charges?",
    ...CHOICES.flatMap((choice) => ["--choice", choice]),
    ...args,
  ]);
  return box;
}

test("Markdown is rendered as models write it, and a Chinese table keeps readable columns", async () => {
  const box = await consult({ ash: steady(CHINESE), elm: steady("Agreed.") });
  const page = await open(await publish(box, "shared"), PHONE);
  const card = region(page, "Ash");
  await expectText(card.locator(".prose > p").first()).toBe(
    "结论：这个方案可行，见扣减逻辑 src/库存.ts:7和 src/a.ts:7-9。",
  );
  expect(await card.locator(".prose strong").allInnerTexts()).toEqual(["结论："]);
  expect(await card.getByRole("link").count()).toBe(0);
  await expectText(card.locator(".prose > p").last()).toBe("Lint src/**/*.ts and test/**/*.ts, and keep the <br> tag.");
  await expectText(card.locator(".position")).toBe("Pass **options to __init__.");
  await expectText(card.locator(".position code")).toBe("**options");

  const cells = card.getByRole("cell");
  expect(await cells.last().innerText()).toBe("主从切换会丢失已确认的写入\n需要每日对账");
  expect((await cells.first().boundingBox()).width).toBeGreaterThan(55);
  expect((await cells.last().boundingBox()).width).toBeGreaterThan(140);
  await card.locator(".sideways").press("ArrowRight");
  await expect.poll(() => card.locator(".sideways").evaluate((table) => table.scrollLeft)).toBeGreaterThan(0);
  await checkEveryTab(page, async (tab) => expect(await findLayoutFaults(page), tab).toEqual([]));
});

test.each(["served", "shared"])(
  "on the %s page, four long answers are wide, and keep their names in view",
  async (kind) => {
    const box = await consult({ ash: steady(STEPS), elm: steady(STEPS), oak: steady(STEPS), yew: steady(STEPS) });
    const page = await open(await publish(box, kind));
    for (const name of ["Ash", "Yew"]) {
      const prose = region(page, name).locator(".prose");
      expect((await prose.boundingBox()).width).toBeGreaterThan(480);
      await prose.getByText("Step 20.").evaluate((step) => step.scrollIntoView());
      const { y } = await region(page, name).getByRole("heading", { name }).boundingBox();
      expect(y).toBeGreaterThanOrEqual(0);
      expect(y).toBeLessThan(30);
    }
  },
);

test("a failure comes first, by its label and with its commands, and many warnings are folded", async () => {
  const citations = Array.from({ length: 11 }, (_, n) => `See pay.js:${100 + n}.`).join(" ");
  const rejected = { stdout: "", stderr: "Error: 401 Unauthorized: invalid api key", exit: 1 };
  const box = await consult({ ash: steady(`${STEPS}\n\n${citations}`), elm: steady(STEPS), oak: rejected }, [
    "-f",
    "pay.js",
  ]);
  const page = await open(await publish(box, "served"));
  await expectText(page.getByRole("status")).toContain("(Oak: not logged in)");
  await expectText(page.locator(".tabs + *")).toMatch(
    new RegExp(`^FAILURES Oak .*401.* Fix: Log in again.* superbrain resume ${box.runIds()[0]}$`),
  );
  expect((await region(page, "Ash").boundingBox()).y).toBeLessThan(750);
  const warnings = region(page, "Warnings");
  expect(await warnings.getByRole("listitem").count()).toBe(1);
  await warnings.getByText("more warnings").press("Enter");
  await expectText(warnings).toContain("pay.js:109");
});

test("an edited answer shows its edits in rendered text and folds the rest, and a moved vote is marked", async () => {
  const edited = STEPS.replace("holds lease l7", "renews `lease` l7").replace(/\*\*Step 20\..*/, "- Audit nightly.");
  const box = await consult({
    ash: { rounds: [vote(STEPS, "B"), vote(edited, "A", "CHANGED: no")] },
    elm: steady(STEPS),
  });
  const page = await open(await publish(box, "shared"), PHONE);
  const card = region(page, "Ash");
  await expectText(card.locator(".stance")).toContain("moved from Serializable transactions");
  expect(await region(page, "Elm").locator(".stance").innerText()).not.toMatch(/moved|revised/);

  await showTab(page, "changes");
  await expect
    .poll(() => card.locator("summary").allInnerTexts())
    .toEqual(["7 unchanged paragraphs", "12 unchanged paragraphs", "9 unchanged paragraphs"]);
  await expectText(card.locator(".edited > .prose strong")).toBe("Step 7.");
  await expectText(card.locator(".prose del").first()).toContain("holds");
  await expectText(card.locator(".prose ins").first()).toContain("renews");
  await expectText(card.locator("del.block")).toMatch(/^Step 20\. /);
  await expectText(card.locator("ins.block li")).toBe("Audit nightly.");
  expect((await card.boundingBox()).height).toBeLessThan(1100);
  await card.getByText("9 unchanged").press("Enter");
  await expectText(card).toContain("Step 29.");
});
