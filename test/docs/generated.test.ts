import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { generatedFiles } from "../../scripts/generated-files.js";
import { packagePath } from "../../src/base/package.js";
import { sandbox } from "../support/sandbox.js";

const read = (path) => readFileSync(packagePath(path), "utf8");
const validator = (name) => new Ajv2020({ strict: false }).compile(JSON.parse(read(`schemas/${name}.schema.json`)));

test.each(Object.entries(generatedFiles()))("%s is up to date (npm run generate)", (path, text) => {
  expect(read(path)).toBe(text);
});

test("the published schemas accept what SuperBrain reads and writes, and refuse a baseline", async () => {
  const box = sandbox();
  const config = box.config([
    box.seat("alpha"),
    box.seat("bravo"),
    "claude",
    { extends: "codex", id: "deep", timeout_s: 400 },
  ]);
  const { json } = await box.json(["consult", "Q", "--choice", "x", "--choice", "y"]);
  expect(validator("config")(JSON.parse(readFileSync(config, "utf8")))).toBe(true);
  expect(validator("seat")(JSON.parse(read("seats/kimi.json")))).toBe(true);
  expect(validator("audit")(json)).toBe(true);
  const isEntry = validator("event");
  expect(box.journal().every((entry) => isEntry(entry))).toBe(true);
  expect(
    [{ question: "Q" }, { question: "Q", baseline: "mine" }].map((request) => validator("request")(request)),
  ).toEqual([true, false]);
});
