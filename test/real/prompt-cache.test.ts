import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drawPng } from "../support/images.js";
import { LAST_LINE, listMarkedTexts, readPrefix, replyToEither, writeMaterial } from "../support/prompt-cache.js";
import { consult, DEFAULT_SEATS } from "./consult.js";
import { sandbox } from "./harness.js";
import { type Sandbox, senderOf } from "./sandbox.js";

function expectSharedPrefix(box: Sandbox, seats: readonly (typeof DEFAULT_SEATS)[number][]): void {
  for (const seat of seats) {
    const requests = box.requestsFrom(seat);
    expect(
      requests.map(({ raw }) => raw.split(LAST_LINE).length - 1),
      seat,
    ).toEqual([1, 1]);
    expect(readPrefix(requests[1], LAST_LINE), seat).toBe(readPrefix(requests[0], LAST_LINE));
  }
}

function expectOneMark(box: Sandbox): void {
  const [first, second] = box.requestsFrom("claude").map(listMarkedTexts);
  expect(first).toEqual([expect.stringContaining(LAST_LINE)]);
  expect(second).toEqual(first);
}

test("round 2 of a blind consultation repeats round 1's request up to the end of the material", async () => {
  const box = await sandbox();
  // As for a subscriber. Claude's own marks would then last an hour, and may not follow a shorter one.
  box.env.ENABLE_PROMPT_CACHING_1H = "1";
  box.write(join(box.project, "stock.js"), writeMaterial(300));
  writeFileSync(join(box.project, "shot.png"), drawPng(64, 48));

  const audit = await consult(box, DEFAULT_SEATS, "-f", "stock.js", "-f", "shot.png", "--blind");

  expect(audit.status).toBe("complete");
  expectSharedPrefix(box, DEFAULT_SEATS);
  expectOneMark(box);
});

test("so does round 2 of a review", async () => {
  const box = await sandbox(replyToEither);
  const git = (...args) => box.run("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args]);
  await git("init", "-b", "main");
  await git("commit", "--allow-empty", "-m", "Start");
  box.write(join(box.project, "stock.js"), writeMaterial(300));

  const { stdout } = await box.superbrain(["review", ...DEFAULT_SEATS.flatMap((seat) => ["--seat", seat]), "--json"]);

  expect(JSON.parse(stdout).findings).toMatchObject([{ status: "confirmed" }]);
  expectSharedPrefix(box, DEFAULT_SEATS);
  expectOneMark(box);
});

test("the prefix holds with a workspace, and when only round 2 is too large for kimi's argument", async () => {
  const box = await sandbox((request) => (senderOf(request) === "claude" ? "A long answer. ".repeat(2000) : "OK"));
  box.write(join(box.project, "stock.js"), writeMaterial(3000));

  await consult(box, DEFAULT_SEATS, "-f", "stock.js", "--workspace", box.project, "--max-request-chars", "200000");

  expect(box.requestsFrom("kimi").map(({ bytes }) => bytes > 131_072)).toEqual([false, true]);
  expectSharedPrefix(box, DEFAULT_SEATS);
  // With tools, Claude places the marks, and one of ours among them could get the request refused.
  expect(box.requestsFrom("claude").flatMap(listMarkedTexts).join()).not.toContain(LAST_LINE);
});

test("a claude whose own arguments rule out content blocks still answers", async () => {
  const box = await sandbox();
  box.write(join(box.project, "stock.js"), writeMaterial(300));
  const own = { extends: "claude", args: ["-p", "--output-format", "json", "--tools", ""] };

  const audit = await consult(box, [own, "codex"], "-f", "stock.js");

  expect([audit.status, box.requestsFrom("claude").length]).toEqual(["complete", 2]);
});
