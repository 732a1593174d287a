import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drawPng, IMAGES, listSentImages, toDataUrl } from "../support/images.js";
import { filesUnder } from "../support/sandbox.js";
import { consult, DEFAULT_SEATS, forEachSeat, outcomes } from "./consult.js";
import { sandbox } from "./harness.js";
import { threadSandbox } from "./threads.js";

test("images reach claude and codex in both rounds, and kimi is told that they were left out", async () => {
  const box = await sandbox();
  const images = Object.entries({ ...IMAGES, png: drawPng(64, 48) });
  for (const [type, data] of images) writeFileSync(join(box.project, `shot.${type}`), data);

  const audit = await consult(box, DEFAULT_SEATS, ...images.flatMap(([type]) => ["-f", `shot.${type}`]));

  expect(outcomes(audit)).toEqual(forEachSeat(DEFAULT_SEATS, ["OK", "OK"]));
  const urls = images.map(([type, data]) => toDataUrl(type, data));
  expect(box.requestsFrom("claude").map(listSentImages)).toEqual([urls, urls]);
  // Codex turns a GIF into a PNG.
  const converted = urls.with(2, expect.stringMatching(/^data:image\/png;base64,/));
  expect(box.requestsFrom("codex").map(listSentImages)).toEqual([converted, converted]);
  for (const { lastUserText } of box.requestsFrom("kimi")) expect(lastUserText).toContain("4 images, left out");
  expect(audit.files[0]).toMatchObject({ sent_to: ["claude", "codex"], not_sent_to: ["kimi"] });
  const leftBehind = [box.tmp, box.home].flatMap(filesUnder).filter((path) => readFileSync(path).equals(images[0][1]));
  expect(leftBehind).toEqual([]);
});

test("a thread seat gets an image once, and its conversation holds it in round 2", async () => {
  const box = await threadSandbox();
  box.service.respond = () => "OK";
  const shot = drawPng(64, 48);
  writeFileSync(join(box.project, "shot.png"), shot);
  const backends = ["claude", "codex", "kimi"] as const;
  const seats = backends.map((backend) => ({ id: backend, label: backend, kind: "thread", backend }));

  const audit = await consult(box, seats, "-f", "shot.png");

  expect(outcomes(audit)).toEqual(forEachSeat(backends, ["OK", "OK"]));
  const url = toDataUrl("png", shot);
  for (const backend of backends) expect(box.requestsFrom(backend).map(listSentImages)).toEqual([[url], [url]]);
  for (const path of filesUnder(box.env.SUPERBRAIN_HOME))
    expect(readFileSync(path, "utf8"), path).not.toContain(shot.toString("base64"));
});
