import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { HOST_NAMES } from "../../src/skill/hosts.js";
import { filesUnder, sandbox } from "../support/sandbox.js";

const SKILL = readFileSync(new URL("../../SKILL.md", import.meta.url), "utf8");
/** The files that 0.1.0 installed. */
const RELEASED = JSON.parse(readFileSync(new URL("../fixtures/skill-0.1.0.json", import.meta.url), "utf8"));
const read = (...path) => readFileSync(join(...path), "utf8");
const frontMatter = (text) => parse(text.split("---\n")[1]);
const skillsUnder = (folder) =>
  filesUnder(folder)
    .filter((path) => path.endsWith("superbrain/SKILL.md"))
    .map((path) => relative(folder, path).replace("/skills/superbrain/SKILL.md", ""))
    .sort();

async function installed() {
  const box = sandbox();
  const skill = async (...args) => {
    const { json, exitCode } = await box.json(["skill", ...args, "--host", "claude"]);
    return { ...json.copies[0], exitCode };
  };
  const doctor = async () => (await box.json(["doctor"])).json.checks.find(({ name }) => name === "skill");
  return { box, skill, doctor, folder: (await skill("install")).path };
}

test("the root SKILL.md keeps to the Agent Skills specification", () => {
  const { name, description, compatibility, license: _, "allowed-tools": __, ...others } = frontMatter(SKILL);
  expect([name, others]).toEqual(["superbrain", {}]);
  expect(description).toMatch(/^(?=.*only when the user asks for SuperBrain).{1,1024}$/);
  expect(compatibility.length).toBeLessThanOrEqual(500);
  // Claude Code fills these in, and other hosts do not.
  expect(SKILL).not.toMatch(/\$(\d|ARGUMENTS)/);
});

test("a copy is the skill alone, with both explicit-only markers", async () => {
  const { folder, skill, doctor } = await installed();
  expect(readdirSync(folder).sort()).toEqual([".superbrain-install.json", "SKILL.md", "agents"]);
  expect(frontMatter(read(folder, "SKILL.md"))).toEqual({ ...frontMatter(SKILL), "disable-model-invocation": true });
  expect(read(folder, "SKILL.md").replace("disable-model-invocation: true\n", "")).toBe(SKILL);
  expect(parse(read(folder, "agents/openai.yaml")).policy).toEqual({ allow_implicit_invocation: false });
  expect(await skill("install")).toMatchObject({ action: "unchanged", exitCode: 0 });
  expect(await doctor()).toMatchObject({ status: "ok" });
});

test("every host gets the skill in a folder that it reads, and uninstall takes it away", async () => {
  const box = sandbox();
  const all = HOST_NAMES.flatMap((name) => ["--host", name]);
  await box.run(["skill", "install", ...all]);
  await box.run(["skill", "install", ...all, "--project"]);
  expect(skillsUnder(box.home)).toEqual([".agents", ".claude", ".codeium/windsurf", ".qoder"]);
  expect(skillsUnder(box.project)).toEqual([".agents", ".claude", ".qoder", ".windsurf"]);
  await box.run(["skill", "uninstall", "--project"]);
  expect([filesUnder(box.project), skillsUnder(box.home).length]).toEqual([[], 4]);
  await box.run(["skill", "uninstall"]);
  expect(filesUnder(box.home)).toEqual([]);
  const { stdout: help } = await box.run(["skill", "install", "--help"]);
  for (const name of HOST_NAMES) expect(help).toContain(name);
});

test("with no --host, it goes to the hosts that are found by program or by folder", async () => {
  const box = sandbox();
  expect(await box.run(["skill", "install"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--host") });
  expect((await box.run(["skill", "install", "--host", "vim"])).stderr).toContain("The hosts are claude, codex");
  box.install("claude");
  box.env.CLAUDE_CONFIG_DIR = join(box.home, "work");
  mkdirSync(join(box.home, ".codex"));
  expect((await box.run(["skill", "status"])).stdout).toMatch(
    /^missing: .*\n {2}For claude\n {2}Run: superbrain skill install --host claude/,
  );
  const { stdout, stderr } = await box.run(["skill", "install"]);
  expect(skillsUnder(box.home)).toEqual([".agents", "work"]);
  expect(stdout).toContain("In codex: $superbrain");
  expect(stderr).toContain("not on PATH");
});

test("0.1.0's copy is stale, whatever its line ends: doctor says so, and install replaces it", async () => {
  const { box, folder, skill, doctor } = await installed();
  const readFiles = () => filesUnder(folder).map((path) => [path, read(path)]);
  const fresh = readFiles();
  for (const [name, text] of Object.entries(RELEASED)) box.write(join(folder, name), text.replaceAll("\n", "\r\n"));
  expect(await doctor()).toMatchObject({
    status: "warning",
    message: expect.stringContaining("is stale"),
    hint: "Run: superbrain skill install --host claude",
  });
  expect(await skill("install")).toMatchObject({ action: "updated", state: "current" });
  expect(readFiles()).toEqual(fresh);
});

test("edits are kept unless --force is given, and even then are backed up", async () => {
  const { box, folder, skill, doctor } = await installed();
  box.write(join(folder, "SKILL.md"), "mine");
  box.write(join(folder, "notes.md"), "my notes");
  expect(await skill("install")).toMatchObject({ action: "kept", state: "edited", exitCode: 1 });
  expect(await skill("uninstall")).toMatchObject({ action: "kept", exitCode: 1 });
  expect((await doctor()).hint).toContain("--force");
  expect(read(folder, "SKILL.md")).toBe("mine");

  expect(await skill("install", "--force")).toMatchObject({ state: "current", exitCode: 0 });
  box.write(join(folder, "SKILL.md"), "mine again");
  expect(await skill("uninstall", "--force")).toMatchObject({ action: "removed", state: "missing" });
  expect(
    filesUnder(folder)
      .map((path) => read(path))
      .sort(),
  ).toEqual(["mine", "mine again", "my notes"]);
});

test("a link to a checkout is never written through", async () => {
  const box = sandbox();
  box.write("SKILL.md", SKILL);
  mkdirSync(join(box.home, ".claude/skills"), { recursive: true });
  symlinkSync(box.project, join(box.home, ".claude/skills/superbrain"));
  expect((await box.run(["skill", "install"])).exitCode).toBe(1);
  expect((await box.run(["skill", "install", "--force"])).exitCode).toBe(0);
  expect([readdirSync(box.project), read(box.project, "SKILL.md")]).toEqual([["SKILL.md"], SKILL]);
});

test("a folder that cannot be written fails alone", async () => {
  const box = sandbox();
  box.write(join(box.home, ".claude"), "a file");
  const { json, exitCode } = await box.json(["skill", "install", "--host", "claude", "--host", "codex"]);
  expect([exitCode, ...json.copies.map(({ action }) => action)]).toEqual([1, "failed", "installed"]);
  expect(existsSync(join(box.home, ".agents/skills/superbrain/SKILL.md"))).toBe(true);
});
