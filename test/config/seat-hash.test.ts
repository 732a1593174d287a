import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { seatFromObject } from "../../src/config/library-options.js";
import { seatFromSpec } from "../../src/config/seats.js";
import { chooseSeats } from "../../src/config/tables.js";
import { readPresetForHash } from "../../src/seats/presets.js";
import { seatHash } from "../../src/table/seating.js";
import { readFixture } from "../released/snapshot.js";

const host = { cwd: "/project", env: { HOME: "/home/user" }, platform: "linux" };
const hashFields = (fields) => seatHash(seatFromObject(fields, host), "run");
const hashText = (json) => createHash("sha256").update(`run${json}`).digest("hex");
const readCopy = (name) => JSON.parse(readFixture(`presets-0.1.0/${name}.json`));

test.each(["claude", "codex", "kimi", "qoderclicn", "gemini", "qwen", "opencode"])(
  "%s is hashed as its 0.1.0 preset, whatever the preset is now",
  (name) => {
    expect(seatHash(seatFromSpec(name), "run")).toBe(hashFields(readCopy(name)));
  },
);

test("a preset newer than 0.1.0 counts by its name alone", () => {
  expect(readPresetForHash("newer")).toEqual({ id: "newer", label: "newer" });
});

test("a hash covers the user's fields as 0.1.0 read them", () => {
  const own = { id: "codex", executable: "./a", args: ["~/b"], prompt_transport: "stdin", output_format: "text" };
  expect(hashFields({ ...own, label: " Own ", timeout_s: 5 })).toBe(
    hashText(
      '{"args":["/home/user/b"],"executable":"/project/a","id":"codex","label":"Own","output_format":"text","prompt_transport":"stdin"}',
    ),
  );
  const [, second] = chooseSeats({ seats: [] }, { seats: ["claude", "claude"] }).seats;
  expect(seatHash(second, "run")).toBe(hashFields({ ...readCopy("claude"), id: "claude-2", label: "Claude 2" }));
});

test.each([
  { model: "opus" },
  { args: ["-p"] },
  { env: { A: "1" } },
  { arg_groups: { isolation: [] } },
  { vendor: "codex" },
  { executable: "other" },
])("a seat changed by %j has another hash, and so has a model of it", (change) => {
  const [before, after] = [{}, change].map((fields) => seatFromObject({ extends: "claude", ...fields }, host));
  expect(seatHash(after, "run")).not.toBe(seatHash(before, "run"));
  const [modelBefore, modelAfter] = [before, after].map((seat) =>
    seatHash(seatFromSpec("claude:haiku", [seat]), "run"),
  );
  expect(modelAfter === modelBefore).toBe("model" in change);
});
