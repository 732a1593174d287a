import { join } from "node:path";
import { expect, test } from "vitest";
import { serve } from "../inspector/serve.js";
import { createRepository, LEAK, PAY, SILENT, SUM } from "../review/repository.js";
import {
  checkEveryTab,
  expectText,
  findLayoutFaults,
  PHONE,
  pressKeys,
  publish,
  region,
  showTab,
  withBrowser,
} from "./browser.js";

const open = withBrowser();

const TAGS = '<img src=x onerror="alert(1)"></script>';
const INVENTED = {
  path: "src/pay.js",
  line: 6,
  quote: `refund(${TAGS})`,
  title: `A refund is doubled ${TAGS}`,
  why: TAGS,
};
const findCard = (page, words) => page.locator(".finding").filter({ has: page.locator("h3", { hasText: words }) });
const declare = (name) => Array.from({ length: 60 }, (_, n) => `export const ${name}${n} = ${n};\n`).join("");

test.each(["served", "shared"])("the %s page opens on each finding beside the code as reviewed", async (kind) => {
  const box = createRepository();
  box.write("src/pay.js", PAY + declare("rate"));
  box.write("package-lock.json", "{}\n");
  const reworded = {
    ...SUM,
    title: "The `reduce` call lacks an initial value for the total.",
    why: "An empty order throws.",
  };
  box.table({
    ash: { findings: [SUM, SILENT], judge: { expired: "minor", refund: "reject" } },
    elm: { findings: [reworded, LEAK, INVENTED], judge: { expired: "minor" } },
    oak: { findings: [], judge: { expired: "minor", "card number": "reject", refund: "unsure" } },
  });
  await box.run(["review"]);
  box.write("src/pay.js", "rewritten();\n");
  const page = await open(await publish(box, kind));

  await expectText(page.getByRole("status")).toContain("1 of 2 changed files reviewed");
  await expectText(page.getByRole("group", { name: "Findings shown" })).toBe(
    "4 findings 2 confirmed 1 disputed 1 minor",
  );
  const leak = page.locator(".finding").first();
  await expectText(leak).toMatch(
    /card number .* confirmed critical src\/pay.js:5 .* Found by Elm .* Oak rejects Seat 3 says reject/,
  );
  await expectText(leak.locator("[aria-current]")).toContain('5 + log.info("paid", card.number);');
  const [words, code] = await Promise.all([".stack", ".code"].map((part) => leak.locator(part).first().boundingBox()));
  expect(code.x).toBeGreaterThan(words.x + words.width);
  expect(code.y).toBeLessThan(400);
  await leak.getByRole("button", { name: "More lines" }).press("Enter");
  await expectText(leak.locator(".code")).toContain("rate20");

  const sum = findCard(page, "initial value");
  await sum.getByText("Each seat's wording").press("Enter");
  await expectText(sum.locator(".reports")).toMatch(
    /^Ash high .* starts as an item object.* Elm high .* The reduce call/,
  );
  await expectText(findCard(page, "refund")).toMatch(
    /<img src=x .* quoted code not found .* were not given: refund\(<img/,
  );
  await expectText(region(page, "Coverage")).toMatch(
    /1 file not reviewed package-lock.json .* 1 file reviewed src\/pay.js/,
  );

  await page.getByRole("button", { name: "1 minor" }).press("Enter");
  await expectText(page.locator(".findings")).toMatch(/^F\d An expired card fails silently. minor low src\/pay.js:3$/);
  await pressKeys(page, "Tab", "Enter");
  await expectText(page.locator(".findings [aria-current]")).toContain("card.expired");

  await page.getByRole("button", { name: "4 findings" }).click();
  await page.setViewportSize(PHONE.viewport);
  await checkEveryTab(page, async (tab) => {
    expect(await findLayoutFaults(page), tab).toEqual([]);
    expect(await page.locator("main :is(img, script)").count()).toBe(0);
  });
  expect(await page.locator(".tabs a").allTextContents()).toEqual([
    "findings",
    "replies",
    "timeline",
    "prompts",
    "request",
  ]);
});

test("a second review marks what is fixed, still open, new and dismissed, in a shared file too", async () => {
  const box = createRepository();
  const seat = (script) => box.table({ ash: script, elm: script });
  seat({ findings: [SUM, LEAK, SILENT] });
  const { json } = await box.json(["review"]);
  await box.run(["dismiss", json.id, json.findings.find(({ line }) => line === 3).id, "The caller checks."]);
  box.write("src/pay.js", PAY.replace("card.number", "order.id"));
  const receipt = {
    path: "src/pay.js",
    line: 6,
    quote: "return receipt(order);",
    title: "A receipt is issued unpaid.",
  };
  seat({ findings: [SUM, receipt], judge: { "card number": "reject" } });
  await box.run(["review", "--again"]);
  const page = await open(await publish(box, "shared"));

  await expectText(findCard(page, "initial value")).toContain("confirmed high still open");
  await expectText(findCard(page, "receipt")).toContain("confirmed medium new");
  await expectText(region(page, "Fixed since the last review")).toMatch(/written to the log. fixed critical \S+$/);
  await findCard(page, "card number").locator("summary").click();
  await expectText(findCard(page, "card number")).toContain('no longer in the change: log.info("paid", card.number);');
  const dismissed = page.locator(".findings").first().locator(".finding").last();
  await dismissed.locator("summary").click();
  await expectText(dismissed).toMatch(/expired card .* dismissed .* Dismissed: The caller checks/);
  await expectText(page.locator(".heading")).toContain(`continues ${json.id}`);
});

test("a review in parts never looks clean while it runs or once a part has failed", async () => {
  const box = createRepository();
  box.commit("Fill", { "lib/fill.js": declare("a"), "src/pay.js": PAY + declare("b") });
  const gate = join(box.root, "gate");
  box.table({
    ash: { findings: [] },
    elm: { findings: [], when: [{ has: "BEGIN DIFF lib/fill.js", gate, text: "Fine." }] },
  });
  const review = box.run(["review", "--part-chars", "3000"]);
  const page = await open((await serve(box)).url);
  const main = page.getByRole("main");
  await expectText(main).toMatch(/1 of 2 changed files reviewed, in 2 parts.* Still running/);
  expect(await main.innerText()).not.toContain("No findings");

  box.write(gate, "");
  await review;
  await expectText(main).toContain("This review is incomplete.");
  expect(await main.innerText()).not.toContain("No findings");
  await expectText(region(page, "Failures")).toMatch(/Elm \(round 1, part 1.*superbrain resume/);
  await expectText(region(page, "Coverage")).toContain("lib/fill.js was reviewed by 1 of 2 seats");

  await showTab(page, "replies");
  await expectText(region(page, "Elm")).toMatch(/round 1, part 1 .* unparseable/);
  await page.getByRole("button", { name: "Part 2" }).click();
  await expectText(region(page, "Elm")).toMatch(/round 1, part 2 .* Here it is/);
  await showTab(page, "timeline");
  await expect
    .poll(() => page.locator(".chart > span").allInnerTexts())
    .toEqual(["Ash part 1", "Ash part 2", "Elm part 1", "Elm part 2"]);
  await showTab(page, "prompts");
  await page.getByRole("button", { name: "Ash round 1, part 2" }).click();
  await expectText(page.locator("pre.sent")).toContain("BEGIN DIFF src/pay.js");
});
