import { join } from "node:path";
import { expect, test } from "vitest";
import { recordedTable } from "../consult/recorded-table.js";
import { serve } from "../inspector/serve.js";
import { sandbox } from "../support/sandbox.js";
import { checkEveryTab, expectText, findLayoutFaults, PHONE, publish, region, withBrowser } from "./browser.js";

const open = withBrowser();

const TAG = "<img src=x onerror=alert(1)>";

/** Points are numbered in the order of their texts. */
function script(points, verdicts, more = {}) {
  const first = `My first view.\n\n${points.map((point) => `POINT: ${point}\n`).join("")}POSITION: Measure.`;
  const second = `My second view.\n\n## Points\n\n${verdicts.join("\n")}\n\nPOSITION: Measure.\nCHANGED: no`;
  return { rounds: [{ text: first }, { text: second, ...more }] };
}

const buildTable = (more = {}) => ({
  ash: script(
    ["Add an index on `orders.day`.", `Buy a larger server ${TAG}.`],
    ["P1: agree", "P2: agree", "P3: same as P1", "P4: unsure, the hit rate would settle it."],
  ),
  elm: script(
    ["Create the missing index.", "Drop the cache."],
    ["P1: agree", `P2: disagree, the disk is idle ${TAG}.`, "P3: same as P1", "P4: agree"],
  ),
  oak: script([], ["P1: agree", "P2: disagree", "P3: same as P1"], more),
});

test.each(["served", "shared"])(
  "the %s page of an open question opens on its points, and shows them once",
  async (kind) => {
    const box = sandbox();
    box.table(buildTable());
    await box.run(["consult", "Why is the report slow?"]);
    const page = await open(await publish(box, kind));
    const grid = region(page, "Points");

    await expectText(page.locator(".tabs + * h2")).toBe("POINTS");
    expect(await grid.locator(".group").allInnerTexts()).toEqual(["Agreed · 1", "Contested · 1", "Open · 1"]);
    const marks = await grid.getByRole("img").evaluateAll((all) => all.map((mark) => mark.getAttribute("aria-label")));
    expect(marks.join(", ")).toBe(
      "Ash agrees, Elm agrees, Oak agrees, Ash agrees, Elm disagrees, Oak disagrees, Ash is unsure, Elm agrees, Oak gave no verdict",
    );
    await expectText(grid).toContain(
      `Buy a larger server ${TAG}. Elm disagrees: the disk is idle ${TAG}. ✓ raised ✕ ✕`,
    );
    await expectText(grid).toMatch(/Ash is unsure: the hit rate .* Oak listed no points, and did not judge P4/);
    await grid.getByText("1 other wording").press("Enter");
    await expectText(grid).toContain("Elm (P3): Create the missing index.");
    expect(await page.locator("main img").count()).toBe(0);

    await expectText(region(page, "Elm").locator(".prose")).toBe("My second view.");
    await page.getByRole("button", { name: "Round 1" }).click();
    await expectText(region(page, "Elm").locator(".prose")).toBe("My first view.");
  },
);

test("no point is agreed while a seat is still judging", async () => {
  const box = sandbox();
  const gate = join(box.root, "gate");
  box.table(buildTable({ gate }));
  void box.run(["consult", "Why is the report slow?"]);
  const page = await open((await serve(box)).url);
  await expectText(page.getByRole("status")).toContain("2 of 3 seats answered in round 2");
  await expectText(region(page, "Points").locator(".group")).toBe("So far · 3");
  box.write(gate, "");
  await expectText(region(page, "Points")).toContain("Agreed · 1");
});

test("a long Chinese consultation fits a phone", async () => {
  const box = sandbox();
  box.table(recordedTable("open-seckill"));
  await box.run(["consult", "库存扣减应该怎么设计？"]);
  const page = await open(await publish(box, "shared"), PHONE);
  await checkEveryTab(page, async (tab) => expect(await findLayoutFaults(page), tab).toEqual([]));
  const { width } = await region(page, "Points").locator("[scope=row]").first().boundingBox();
  expect(width).toBeGreaterThan(300);
});
