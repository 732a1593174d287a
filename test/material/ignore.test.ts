import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Workspace } from "../../src/material/workspace.js";
import { findFiles } from "../../src/seats/loop/find-files.js";
import { project } from "./project.js";

const GLOBAL = "../.config/git/ignore";

function open({ at, env, cwd }, folder = ".") {
  const host = { env, cwd, platform: process.platform };
  return new Workspace(at(folder), { confined: true, git: { host }, mask: (text) => text });
}

/** Checks that -f, a workspace's search and a workspace's reading agree on which of `names` can be seen. */
async function expectVisible(box, names, expected, folder = ".") {
  const among = (paths) => names.filter((name) => paths.includes(name));
  const { attachments } = await box.gather({ files: ["."] }, folder);
  const workspace = open(box, folder);
  const found = [];
  for await (const path of findFiles(workspace, ".", "**", new AbortController().signal)) found.push(path);
  const located = await Promise.all(names.map((name) => workspace.locate(name).catch(() => "/")));
  expect({
    sent: among(attachments.map(({ path }) => path)),
    found: among(found.map((path) => workspace.nameOf(path))),
    read: among(located.map((path) => workspace.nameOf(path))),
  }).toEqual({ sent: expected, found: expected, read: expected });
}

const filled = (...names) => Object.fromEntries(names.map((name) => [name, "x"]));

describe("what is ignored", () => {
  test.each([true, false])("global excludes count, and a ! line takes them back (repository: %s)", async (isRepo) => {
    const names = ["a.ts", ".envrc", "notes/mine.md", "keep.log"];
    const box = project({ ...filled(...names), [GLOBAL]: ".envrc\nnotes/\n*.log\n", ".gitignore": "!keep.log\n" });
    if (isRepo) box.git("init");
    await expectVisible(box, names, ["a.ts", "keep.log"]);
  });

  test("below the top, global patterns and a relative excludes file still start at the top", async () => {
    const box = project({ ...filled("app/secrets.yml", "app/build/a.js"), excludes: "app/secrets.yml\n/build\n" });
    box.git("init");
    box.git("config", "core.excludesFile", "excludes");
    await expectVisible(box, ["secrets.yml", "build/a.js"], ["build/a.js"], "app");
  });

  test("a tracked file is not ignored, though its untracked neighbour is", async () => {
    const box = project();
    box.commit(filled("vendor/kept.js", "i.log"));
    box.write({ ...filled("vendor/new.js", "[i].log", ":odd"), ".gitignore": "vendor/\n*.log\n" });
    const names = ["vendor/kept.js", "vendor/new.js", "i.log", "[i].log", ":odd"];
    await expectVisible(box, names, ["vendor/kept.js", "i.log", ":odd"]);
    const found = [];
    for await (const path of findFiles(open(box), "vendor", "*", new AbortController().signal)) found.push(path);
    expect(found).toEqual([box.at("vendor/kept.js")]);
  });

  test("core.ignoreCase is git's to apply", async () => {
    const box = project({ ...filled("a.ts", "NOTES.md"), [GLOBAL]: "notes.md\n" });
    box.git("init");
    box.git("config", "core.ignoreCase", "true");
    await expectVisible(box, ["a.ts", "NOTES.md"], ["a.ts"]);
  });

  test.each([true, false])("a nested repository has its own rules (inside another: %s)", async (isRepo) => {
    const names = ["lib/a.tmp", "lib/mine", "b.tmp", "mine"];
    const box = project({ ...filled(...names), ".gitignore": "*.tmp\n" });
    if (isRepo) box.git("init");
    box.git("init", "lib");
    box.write({ "lib/.git/info/exclude": "mine\n" });
    await expectVisible(box, names, ["lib/a.tmp", "mine"]);
  });

  test("an ignored folder that is named keeps the other patterns, global ones too", async () => {
    const box = project({ ...filled("dist/a.js", "dist/.env", "dist/.envrc"), ".gitignore": "dist/\n.env\n" });
    box.write({ [GLOBAL]: ".envrc\n" });
    box.git("init");
    await expectVisible(box, ["a.js", ".env", ".envrc"], ["a.js"], "dist");
  });

  test("an empty folder is not called ignored", async () => {
    const box = project(filled("a.ts"));
    box.git("init");
    mkdirSync(box.at("empty"));
    expect((await box.gather({ files: ["."] })).skipped).toEqual([]);
  });

  test.each(["no git", "a lost repository"])("with %s, .gitignore still counts", async (trouble) => {
    const box = project({ ...filled("a.ts", ".env"), ".gitignore": ".env\n", ".git": "gitdir: /nowhere/at/all\n" });
    if (trouble === "no git") box.env.PATH = box.home;
    await expectVisible(box, ["a.ts", ".env"], ["a.ts"]);
  });

  test.each([true, false])("when git fails, nothing is read (repository: %s)", async (isRepo) => {
    const box = project(filled("a.ts"));
    if (isRepo) box.git("init");
    box.write({ "../.gitconfig": "[core\n" });
    await expect(box.paths(".")).rejects.toThrow(/git could not say which files are ignored.*bad config/);
    await expect(open(box).locate("a.ts")).rejects.toThrow("git could not say");
  });

  test.each([
    ["is not text", Buffer.from(".env\n", "utf16le")],
    ["has more than 1,000,000 bytes", ".env\n".repeat(200_001)],
  ])("outside a repository, an ignore file that %s is not taken for empty", async (problem, content) => {
    await expect(project({ ...filled(".env"), [GLOBAL]: content }).paths(".")).rejects.toThrow(problem);
  });

  test("a repository's config cannot make git run a program", async () => {
    const box = project();
    box.commit(filled("a.ts"));
    box.git("config", "core.fsmonitor", "touch ran; false");
    await expectVisible(box, ["a.ts"], ["a.ts"]);
    expect(existsSync(box.at("ran"))).toBe(false);
    box.git("ls-files", "--others");
    expect(existsSync(box.at("ran"))).toBe(true);
  });
});

describe("an agent that can write", () => {
  const save = async (workspace, name, text = "") => workspace.save(await workspace.locate(name), text);

  test.each([true, false])("cannot change what decides the rules (repository: %s)", async (isRepo) => {
    const box = project({
      "dotfiles/gitconfig": "[core]\nexcludesFile = ~/excludes\n[include]\npath = not-yet\n",
      excludes: ".envrc\n",
    });
    box.env.HOME = box.cwd;
    symlinkSync("dotfiles/gitconfig", box.at(".gitconfig"));
    if (isRepo) box.git("init", "--separate-git-dir", "store");
    const sources = ["excludes", ".gitconfig", "dotfiles/gitconfig", "not-yet", ".config/git/config", "a/.gitignore"];
    for (const name of isRepo ? [...sources, "store/info/exclude", "store/index"] : sources) {
      await expect(save(open(box), name), name).rejects.toThrow("only the user can change it");
    }
    expect(await save(open(box), "dotfiles/new/vimrc")).toBe("add");
  });

  test.each([true, false])("cannot pass a folder off as a repository (inside one: %s)", async (isRepo) => {
    const box = project({ ...filled("app/.envrc"), [GLOBAL]: ".envrc\n" });
    if (isRepo) box.git("init");
    const config = "[core]\nrepositoryformatversion = 0\nworktree = .\nexcludesFile = none\n";
    const files = { HEAD: "ref: refs/heads/main\n", "objects/x": "", "refs/x": "", config };
    for (const [name, text] of Object.entries(files)) await save(open(box, "app"), name, text);
    await expectVisible(box, [".envrc", "config"], ["config"], "app");
  });
});
