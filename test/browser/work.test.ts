import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { calling, inTurn, rig } from "../agent/rig.js";
import { serve } from "../inspector/serve.js";
import { linkCodexAsNpmDoes } from "../support/npm-codex.js";
import { threadBox } from "../threads/thread-box.js";
import { expectText, region, showTab, withBrowser } from "./browser.js";

const open = withBrowser();

test("an agent's run shows its tool calls, commands and file changes", async () => {
  const { box, agent } = await rig(
    inTurn(
      calling(["Read", { file_path: "gone.js" }]),
      calling(["Write", { file_path: "sum.js", content: "let sum;\n" }]),
      calling(["Bash", { command: "echo $((6 * 7)); exit 3" }]),
      "I added `sum.js`.",
    ),
  );
  symlinkSync("/bin/sh", join(box.bin, "sh"));
  await agent({ policy: "full-access" }).run("Add a sum.", { metadata: { ticket: "<b>SHOP-41</b>" } });
  const page = await open((await serve(box)).url);

  await expectText(region(page, "Answer").locator("code")).toBe("sum.js");
  await expectText(region(page, "Steps")).toBe(
    "STEPS Read gone.js failed Write sum.js done added sum.js Bash echo $((6 * 7)); exit 3 exit 3",
  );
  await expectText(region(page, "File changes")).toContain("added sum.js");
  await page.locator(".step summary").last().press("Enter");
  await expectText(page.locator(".step").last()).toContain("output 42");
  await showTab(page, "request");
  await expectText(region(page, "Metadata")).toContain('"ticket": "<b>SHOP-41</b>"');
});

test("a Codex agent's command shows its output while it runs", async () => {
  const box = threadBox();
  linkCodexAsNpmDoes(box);
  box.script("codex", { version: "codex-cli 0.177.3", commandOutput: "> vitest\n<b>3</b> passed\n" });
  const run = box.run(["agent", "HOLD end", "--seat", "codex"]);
  await box.reached("codex", "HOLD");
  const page = await open((await serve(box)).url);
  await expectText(region(page, "Steps")).toContain("npm test running");
  await page.locator(".step summary").press("Enter");
  await expectText(page.locator(".step")).toContain("… vitest <b>3</b> passed");
  box.open("end");
  expect((await run).exitCode).toBe(0);
});

test("a thread's turn shows an approval while it waits, and then how it was settled", async () => {
  const box = threadBox();
  await box.start("fixer", "codex", "RUN", { policy: "workspace-write" });
  const page = await open((await serve(box)).url);
  await expectText(region(page, "Steps")).toMatch(/approval .* waiting/);
  await expectText(region(page, "Thread")).toContain("fixer");

  expect((await box.run(["thread", "answer", "fixer", "accept"])).exitCode).toBe(0);
  await expectText(page.getByRole("status")).toBe("complete thread");
  await expectText(region(page, "Steps")).not.toContain("waiting");
});
