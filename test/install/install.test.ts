import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

// npm's variables describe this checkout, and must not leak into the installs.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_(local_|global_)?prefix)/i.test(name),
  ),
);
const run = (command, args, cwd) => execa(command, args, { cwd, env, extendEnv: false });

/** A repository of the working tree's files, with nothing installed or built. */
async function bareClone(box) {
  const clone = join(box.root, "clone");
  const { stdout } = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], ".");
  for (const file of stdout.split("\0").filter(existsSync)) cpSync(file, join(clone, file));
  await run("git", ["init", "-q"], clone);
  await run("git", ["add", "-A"], clone);
  await run("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Test"], clone);
  return clone;
}

async function expectToWork(box, source, clone) {
  const prefix = join(box.root, "global");
  await run("npm", ["install", "--global", "--prefix", prefix, "--prefer-offline", source], box.project);
  rmSync(clone, { recursive: true });
  const superbrain = (...args) =>
    execa(join(prefix, "bin", "superbrain"), args, { cwd: box.project, env: box.env, extendEnv: false });

  expect(JSON.parse((await superbrain("demo", "--json")).stdout).status).toBe("complete");
  box.install("claude", { format: "claude-json" });
  box.install("codex", { format: "codex-jsonl" });
  const { stdout: id } = await superbrain("consult", "Q", "--detach");
  expect((await superbrain("wait", id)).stdout).toMatch(/^# partial: 2 of 4/);
  expect((await superbrain("history")).stdout).toContain(id);
  await superbrain("skill", "install", "--host", "claude");
  expect(readdirSync(join(box.home, ".claude/skills/superbrain"))).toContain("SKILL.md");
  const installed = join(prefix, "lib/node_modules/superbrain");
  expect(readdirSync(join(installed, "dist"))).toContain("THIRD-PARTY-LICENSES.txt");
  expect(readdirSync(join(installed, "agent-skills/commit"))).toEqual(["SKILL.md"]);
  // Each of these loads packages from the install's own node_modules.
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  const options = { cwd: box.project, env: box.env, extendEnv: false, input: `${JSON.stringify(ping)}\n` };
  expect(JSON.parse((await execa(join(prefix, "bin", "superbrain"), ["mcp"], options)).stdout).result).toEqual({});
  const importLibrary = 'console.log(typeof (await import("superbrain")).consult)';
  expect((await run(process.execPath, ["--input-type=module", "-e", importLibrary], installed)).stdout).toBe(
    "function",
  );
  await run("npm", ["ls", "--omit=dev"], installed);
}

test("a bare clone runs the demo, and its tarball installs and works", async () => {
  const box = sandbox();
  const clone = await bareClone(box);
  const demo = await execa("npm", ["run", "demo"], {
    cwd: clone,
    env: { ...env, SUPERBRAIN_HOME: box.state },
    extendEnv: false,
  });
  expect(demo.stdout).toContain("# complete: 4 of 4");
  expect((await run("npm", ["start", "--silent", "--", "--version"], clone)).stdout).toMatch(/^\d+\.\d+\.\d+$/);

  await run("npm", ["pack", "--pack-destination", box.root], clone);
  await expectToWork(
    box,
    join(
      box.root,
      readdirSync(box.root).find((name) => name.endsWith(".tgz")),
    ),
    clone,
  );
});

test("a global install from a git URL works", async () => {
  const box = sandbox();
  const clone = await bareClone(box);
  await expectToWork(box, `git+${pathToFileURL(clone)}`, clone);
});
