import { createHash } from "node:crypto";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { KEY } from "./project.js";

function table(seats = {}) {
  const box = sandbox();
  box.table({ ann: {}, bob: {}, ...seats });
  return box;
}

test("seats read files, piped text and the diff in both rounds, numbered and masked", async () => {
  const box = table({ ann: { text: "See src/a.ts:2 and src/a.ts:999." } });
  const source = `const first = 1;\nconst token = "${KEY}";\n`;
  box.write("src/a.ts", source);
  box.write("src/debug.log", "noise");
  box.write(".gitignore", "*.log\n");
  box.write("new.md", "an untracked note\n");
  await execa("git", ["init"], { cwd: box.project, env: box.env, extendEnv: false });
  const args = ["consult", "Safe?", "-f", "src", "-f", "-", "--diff"];
  const { json, stderr } = await box.json(args, { input: "piped text" });

  expect(box.calls("bob")).toHaveLength(2);
  for (const { prompt } of box.calls("bob")) {
    expect(prompt).toMatch(/src\/a\.ts[\s\S]*2\W+const token = "\[masked/);
    expect(prompt).toMatch(/piped text[\s\S]*\+an untracked note/);
    expect(prompt).not.toMatch(new RegExp(`noise|${KEY}`));
  }
  expect(box.stored()).not.toContain(KEY);
  const sha256 = createHash("sha256").update(source).digest("hex");
  expect(json.files).toContainEqual({ kind: "file", path: "src/a.ts", sha256, bytes: source.length });
  expect(json.seats[0].rounds[0].citation_flags).toMatchObject([{ citation: "src/a.ts:999" }]);
  expect(stderr).toMatch(/masked/i);
  expect(stderr).toContain("src/debug.log");
});

test("bad material is exit 2 before any seat starts, and the limit can be raised", async () => {
  const box = table();
  box.write("big.txt", "x".repeat(50_000));
  box.write("logo.png", Buffer.from([0, 1, 2]));
  for (const [name, message] of [
    ["big.tx", "did you mean big.txt"],
    ["*.py", "matches no file"],
    ["logo.png", "(3 bytes)"],
    ["big.txt", "big.txt: 50,000 characters"],
  ]) {
    expect(await box.json(["consult", "Safe?", "-f", name])).toMatchObject({
      exitCode: 2,
      json: { error: { code: "bad_material", message: expect.stringContaining(message) } },
    });
  }
  expect([box.runIds(), box.calls("ann")]).toEqual([[], []]);
  await box.run(["consult", "Safe?", "-f", "big.txt", "--max-request-chars", "60000", "--rounds", "1"]);
  expect(box.calls("ann")[0].prompt).toContain("x".repeat(50_000));
});

test("a baseline and a state folder inside the project reach no seat", async () => {
  const box = table();
  box.env.SUPERBRAIN_HOME = join(box.project, "state");
  box.write("a.ts", "code");
  for (const name of ["view.md", "copy.md"]) box.write(name, "I lean to Redis.");
  box.write("state/old.txt", "An earlier run chose Redis.");
  await execa("git", ["init"], { cwd: box.project, env: box.env, extendEnv: false });
  const { json } = await box.json(["consult", "Which?", "-f", ".", "--diff", "--baseline", "view.md"]);
  expect(json.files.map(({ path }) => path)).toEqual(["a.ts", "a.ts"]);
  expect(json.skipped.map(({ path }) => path)).toEqual(["copy.md", "state/", "view.md"]);
  expect(JSON.stringify(box.calls("ann"))).not.toContain("Redis");
});
