import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { listSourcesThatRan } from "../support/coverage.js";
import { sandbox } from "../support/sandbox.js";

/** A copy of the package with no cache yet, and no node_modules. */
function copyInstall() {
  const box = sandbox();
  const root = join(box.root, "install");
  const filter = (path) => path !== packagePath("dist", "cache") && !path.endsWith(".map");
  for (const part of ["bin", "dist", "seats", "package.json"])
    cpSync(packagePath(part), join(root, part), { recursive: true, filter });
  const run = (...args) =>
    execa(process.execPath, [join(root, "bin/superbrain.js"), ...args], {
      cwd: box.project,
      env: box.env,
      extendEnv: false,
    });
  return { box, run, inDist: (path) => join(root, "dist", path) };
}

test("a damaged cache does no harm, and is replaced", async () => {
  const { run, inDist } = copyInstall();
  const { stdout } = await run("seats");
  const cache = inDist("cache/seats");
  const good = readFileSync(cache);
  await run("seats");
  expect(readFileSync(cache).equals(good)).toBe(true);
  // The header stays whole, so V8 itself would accept the first of these.
  for (const damaged of [Buffer.from(good).fill(0xff, 100, good.length - 100), good.subarray(0, 5000), Buffer.of()]) {
    writeFileSync(cache, damaged);
    expect((await run("seats")).stdout).toBe(stdout);
    expect(readFileSync(cache).equals(damaged)).toBe(false);
  }
});

test("an edit to the bundle takes effect, even one that keeps its length", async () => {
  const { run, inDist } = copyInstall();
  expect((await run()).stdout).toContain("Usage:");
  expect(existsSync(inDist("cache/help"))).toBe(true);
  writeFileSync(inDist("command.cjs"), readFileSync(inDist("command.cjs"), "utf8").replaceAll("Usage:", "USAGE:"));
  expect((await run()).stdout).toContain("USAGE:");
});

test("a plain consultation needs no package beyond the bundle, even where no cache can be written", async () => {
  const { box, run, inDist } = copyInstall();
  writeFileSync(inDist("cache"), "");
  box.table({ alpha: {}, beta: {} });
  expect((await run("consult", "Why?")).stdout).toMatch(/^# complete/);
});

test("a consultation of CLI seats runs none of the code for agents or API seats", async () => {
  const box = sandbox();
  box.table({ alpha: {}, beta: {} });
  const coverage = join(box.root, "coverage");
  await box.run(["consult", "Why?"], { env: { NODE_V8_COVERAGE: coverage, SUPERBRAIN_DEBUG: "1" } });
  const ran = listSourcesThatRan(coverage);
  expect(ran).toContain("src/process/child.ts");
  expect(
    ran.filter((name) => /^src\/(agent\/tools|routines|seats\/api|seats\/loop|mcp|inspector)\//.test(name)),
  ).toEqual([]);
});

test("with SUPERBRAIN_DEBUG, a stack trace names the source files", async () => {
  const { stderr } = await sandbox().run(["show", "no-such-run"], { env: { SUPERBRAIN_DEBUG: "1" } });
  expect(stderr).toMatch(/src\/runs\/[\w-]+\.ts:\d+/);
});
