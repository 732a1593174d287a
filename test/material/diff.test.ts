import { createHash } from "node:crypto";
import { chmodSync, existsSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import type { Material } from "../../src/material/material.js";
import { KEY, patches, project } from "./project.js";

const pathsOf = (material: Material) => Object.keys(patches(material));

test("the working changes include staged, unstaged and untracked files, masked, from any subfolder", async () => {
  const repo = project();
  repo.commit({
    ".gitignore": "*.log",
    "a.ts": "old\n",
    "gone.ts": "bye\n",
    "same.ts": "s\n",
    "sub/old.ts": "moved\n",
  });
  repo.git("mv", "sub/old.ts", "sub/new name.ts");
  rmSync(repo.at("gone.ts"));
  utimesSync(repo.at("same.ts"), 1, 1);
  repo.write({ "a.ts": "new\n", "新.ts": `use("${KEY}")`, "a.log": "noise", "b.png": Buffer.from([0, 1]) });
  symlinkSync("a.ts", repo.at("link"));
  const material = await repo.gather({ diff: true }, "sub");
  expect(patches(material)).toEqual({
    "a.ts": "Modified, 1 line.\n     -old\n   1 +new",
    "gone.ts": expect.stringContaining("-bye"),
    "sub/new name.ts": "Renamed from sub/old.ts.",
    "新.ts": expect.stringMatching(/^New file, 1 line.\n {3}1 \+use\("\[masked/),
  });
  expect(material.skipped.map(({ path }) => path)).toEqual(["b.png", "link"]);
});

test("a repository with no commit shows everything as new", async () => {
  const repo = project({ "staged.ts": "a\n", "untracked.ts": "b\n" });
  repo.git("init");
  repo.git("add", "staged.ts");
  expect(pathsOf(await repo.gather({ diff: true }))).toEqual(["staged.ts", "untracked.ts"]);
});

test("odd names and content that looks like a patch keep their places", async () => {
  const repo = project();
  const names = ['a "b" c.txt', "tab\there", "x b/y"];
  repo.commit(Object.fromEntries(names.map((name) => [name, `${name}\n`])));
  repo.write(Object.fromEntries(names.map((name) => [name, "\rdiff --git a/z b/z\nBinary files differ\n"])));
  const material = await repo.gather({ diff: true });
  expect(pathsOf(material)).toEqual(names);
  expect(material.skipped).toEqual([]);
});

test("a revision is compared with the working tree, and a range with nothing but commits", async () => {
  const repo = project();
  repo.commit({ first: "1\n" });
  repo.git("checkout", "-b", "topic");
  repo.commit({ topic: "2\n" });
  repo.git("checkout", "main");
  repo.commit({ later: "3\n" });
  repo.write({ untracked: "4\n" });
  const changed = async (diff: string) => pathsOf(await repo.gather({ diff }));
  expect(await changed("HEAD~1")).toEqual(["later", "untracked"]);
  expect(await changed("main..topic")).toEqual(["later", "topic"]);
  expect(await changed("...topic")).toEqual(["topic"]);
  expect(await changed("main~1^!")).toEqual(["first"]);
});

test.each(["nope", "--output=written", "HEAD..--output=written", "HEAD:sub", "sub", ""])(
  "%j is not a revision",
  async (diff) => {
    const repo = project();
    repo.commit({ "sub/a": "1\n" });
    await expect(repo.gather({ diff })).rejects.toThrow("is not a revision");
    expect(existsSync(repo.at("written"))).toBe(false);
  },
);

test("a misspelt branch is offered its nearest name", async () => {
  const repo = project();
  repo.commit({ a: "1\n" });
  await expect(repo.gather({ diff: "mian" })).rejects.toMatchObject({ hint: expect.stringContaining('mean "main"?') });
});

test("no git, no repository and no change each have their own error", async () => {
  const repo = project({ a: "1\n" });
  repo.env.GIT_CEILING_DIRECTORIES = repo.home;
  await expect(repo.gather({ diff: true })).rejects.toThrow("not a git repository");
  repo.commit();
  await expect(repo.gather({ diff: true })).rejects.toThrow("nothing has changed since HEAD");
  repo.env.PATH = repo.cwd;
  await expect(repo.gather({ diff: true })).rejects.toThrow("git, which is not on PATH");
});

function withSpy(repo: ReturnType<typeof project>) {
  repo.write({ "../spy": `#!/bin/sh\ntouch "${repo.home}/ran"\ncat\n` });
  chmodSync(repo.at("../spy"), 0o755);
  return { spy: repo.at("../spy"), ran: () => existsSync(repo.at("../ran")) };
}

test("the user's git settings do not change the patch", async () => {
  const repo = project();
  repo.commit({ "sub/文.txt": "a\n\nb\nc\n", "top.txt": "1\n", ".gitattributes": "*.txt diff=own\n" });
  repo.write({ "sub/文.txt": "a\n\nB\nc\n", "top.txt": "2\n" });
  const plain = await repo.gather({ diff: true }, "sub");
  const { spy, ran } = withSpy(repo);
  repo.write({
    "../.gitconfig": `[color]\nui=always\n[core]\nquotepath=true\nfsmonitor=${spy}\n[diff "own"]\ntextconv=${spy}
[diff]\nexternal=${spy}\nnoprefix=true\nrelative=true\ncontext=0\nsuppressBlankEmpty=true\n`,
  });
  Object.assign(repo.env, { GIT_DIFF_OPTS: "-u0", GIT_EXTERNAL_DIFF: spy });
  expect(await repo.gather({ diff: true }, "sub")).toEqual(plain);
  expect(ran()).toBe(false);
});

test("a root limits the diff, and the repository's own filters do not run", async () => {
  const repo = project();
  repo.commit({ "in/a": "1\n", "out/b": "1\n", ".gitattributes": "* filter=own\n" });
  repo.write({ "in/a": "2\n", "in/new": "3\n", "out/b": "2\n", "out/new": "3\n" });
  const { spy, ran } = withSpy(repo);
  repo.git("config", "filter.own.clean", spy);
  const material = await repo.gather({ diff: true, root: repo.at("in") }, "in");
  expect(pathsOf(material)).toEqual(["in/a", "in/new"]);
  expect(material.skipped).toMatchObject([{ reason: expect.stringContaining("outside the root") }]);
  expect(ran()).toBe(false);
  await repo.gather({ diff: true });
  expect(ran()).toBe(true);
});

test("the baseline, its copies and the state folder stay out of every kind of diff", async () => {
  const view = "我的看法: SQLite\n";
  const secrets = { forbidden: ["view.md", "state"], baselineSha256: createHash("sha256").update(view).digest("hex") };
  const repo = project();
  repo.commit({ "a.ts": "1\n", "edited.md": "notes\n", "removed.md": view });
  rmSync(repo.at("removed.md"));
  repo.write({ "a.ts": "2\n", "edited.md": view, "view.md": view, "copy.md": view, "state/1": "r", "state/2": "r" });
  const working = await repo.gather({ ...secrets, diff: true });
  expect(pathsOf(working)).toEqual(["a.ts"]);
  expect(working.skipped.map(({ path }) => path)).toEqual(["state/", "view.md", "edited.md", "removed.md", "copy.md"]);
  repo.commit();
  const committed = await repo.gather({ ...secrets, diff: "HEAD~1..HEAD" });
  expect(pathsOf(committed)).toContain("a.ts");
  expect(JSON.stringify(committed)).not.toMatch(/SQLite|"text":"r"/);
});

test("a diff that is too large names each file's share", async () => {
  const repo = project();
  repo.commit({ "data.csv": "", "a.ts": "" });
  repo.write({ "data.csv": "line\n".repeat(10_000), "a.ts": "x\n" });
  await expect(repo.gather({ diff: true })).rejects.toThrow(/data.csv \(diff\): 60,\d+ characters\n {2}a.ts/);
});
