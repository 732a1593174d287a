import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { listDiffLines } from "../../src/material/change/excerpt.js";
import { checkCitations } from "../../src/table/citations.js";
import { renderAttachments } from "../../src/table/request-text.js";
import { KEY, numberedLines, patches, project } from "./project.js";

const sent = (material) => Object.keys(patches(material));
const reasons = ({ skipped }) => Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]));
const notes = (material) => material.notes.map(({ path, note }) => `${path} ${note}`);
const shownNumbers = ({ attachments }) =>
  listDiffLines(attachments.at(-1)).flatMap(({ mark, number }) => (mark === "removed" ? [] : number));
const within = (chars) => ({ diff: true, budget: { chars, usedChars: 0 } });
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

describe("context", () => {
  test.each([
    ["a.ts", (name) => `function ${name}(\n  a,\n) {\n${numberedLines(16, "  step")}}\n`],
    ["a.py", (name) => `def ${name}(\n    a,\n):\n${numberedLines(17, "    step")}`],
    ["a.c", (name) => `int ${name}(a)\n{\n${numberedLines(17, "\tstep")}}\n`],
  ])("in %s goes from the whole file down to the changed line as the room shrinks", async (name, define) => {
    const repo = project();
    const functions = range(1, 10).map((index) => define(`f${index}`));
    repo.commit({ [name]: functions.join("") });
    repo.write({ [name]: functions.with(4, functions[4].replace("step 8", "leap 8")).join("") });
    const edited = name === "a.c" ? 90 : 91;
    expect(shownNumbers(await repo.gather(within(40_000)))).toEqual(range(1, 200));
    expect(shownNumbers(await repo.gather(within(600)))).toEqual(range(81, 100));
    expect(shownNumbers(await repo.gather(within(150)))).toEqual(range(edited - 3, edited + 3));
    const bare = await repo.gather(within(60));
    expect(shownNumbers(bare)).toEqual([edited]);
    expect(notes(bare)).toEqual([`${name} is sent with no lines around the changes, to fit the limit`]);
  });

  test("a citation is judged by the file's real length, however little of it is shown", async () => {
    const repo = project();
    repo.commit({ "a.ts": numberedLines(201), "old.ts": "moved\n" });
    repo.write({ "a.ts": numberedLines(201).replace("line 20\n", "- twenty more\n") });
    repo.git("mv", "old.ts", "new.ts");
    const { attachments } = await repo.gather(within(200));
    const check = (text) => checkCitations(text, () => undefined, attachments).map(({ problem }) => problem);
    expect(check("See a.ts:150 and a.ts:20-22. The code reads:\n```\n  20 +- twenty more\n```")).toEqual([]);
    expect(check("See a.ts:202 and new.ts:9.")).toEqual([
      "a.ts has 201 lines",
      "the diff of new.ts does not show this line",
    ]);
  });

  test("a raw diff that 0.1.0 stored is shown as it is, and is never taken for the file itself", () => {
    const text = "--- a/a.ts\n+++ b/a.ts\n@@ -149,2 +149,2 @@\n-a\n+b\n c\n";
    const stored = [{ kind: "diff" as const, path: "a.ts", text, sha256: "", bytes: 0 }];
    expect(renderAttachments(stored)).toContain(`>>>\n${text}\n<<<END`);
    expect(checkCitations("a.ts:150, a.ts:90", () => undefined, stored)).toEqual([
      { citation: "a.ts:90", problem: "the diff of a.ts does not show this line" },
    ]);
  });

  test("what lines cannot show is said in words", async () => {
    const repo = project();
    repo.commit({ mode: "a\n", ending: "a\n", crlf: "a\nb\n" });
    repo.write({ ending: "a", crlf: "a\r\nb\r\n" });
    chmodSync(repo.at("mode"), 0o755);
    expect(patches(await repo.gather({ diff: true }))).toEqual({
      crlf: "Modified, 2 lines. Line endings changed to CRLF.\n     -a\n     -b\n   1 +a\n   2 +b",
      ending: "Modified, 1 line. The final newline was removed.\n     -a\n   1 +a",
      mode: "Modified. Its mode changed from 100644 to 100755.",
    });
  });

  test("a range brings its commit messages, masked, and they give way before the change does", async () => {
    const repo = project();
    repo.commit({ a: "0\n" });
    for (const step of [1, 2]) repo.commit({ a: `${step}\n` }, `Step ${step}\n\nUses ${KEY}, ${"because ".repeat(30)}`);
    const gather = (chars) => repo.gather({ ...within(chars), diff: "HEAD~2..HEAD" });
    expect((await gather(9000)).attachments[0].text).toMatch(/^\w{8} Step 1\n\nUses \[masked.*\n\n\w{8} Step 2/);
    const short = await gather(400);
    expect(short.attachments[0].text).toMatch(/^\w{8} Step 1\n\w{8} Step 2$/);
    expect(notes(short)).toEqual(["commit messages are cut to the first lines, to fit the limit"]);
    expect(sent(await gather(30))).toEqual(["a"]);
  });
});

describe("secrets", () => {
  const secret = "django-insecure-8f#k2l@9x!q7w$e5r^t3y&u1i*o0p(a-s_d+f=g6h4j2k8l9z7x5c3v1b";

  test.each([40_000, 200])("a key above an edit is in no form of the diff, with room for %i", async (chars) => {
    const repo = project();
    const settings = (debug) => `SECRET_KEY = '${secret}'\n${"# note\n".repeat(60)}DEBUG = ${debug}\n`;
    repo.commit({ "settings.py": settings("True") });
    repo.write({ "settings.py": settings("False") });
    expect(repo.git("diff")).toContain(secret.slice(0, 30));
    expect(JSON.stringify(await repo.gather(within(chars)))).not.toContain("8f#k2l");
    expect(JSON.stringify(await repo.change({ kind: "patch", text: repo.git("diff") }))).not.toContain("8f#k2l");
  });

  test("a line changed deep inside a key is masked on both sides, and still shows as changed", async () => {
    const repo = project();
    const body = range(1, 30).map((index) => `MIIEvQIBADANBgkqhkiG9w0BAQEFAASC${index}`.padEnd(64, "Qz7"));
    const pem = (lines) => `-----BEGIN PRIVATE KEY-----\n${lines.join("\n")}\n-----END PRIVATE KEY-----\n`;
    repo.commit({ "notes.txt": pem(body) });
    repo.write({ "notes.txt": pem(body.with(15, "MIIEother".padEnd(64, "Xy3"))) });
    const diff = patches(await repo.gather(within(150)))["notes.txt"];
    expect(diff).toMatch(/Masked values may differ.*\n {5}-\[masked:[\w-]+\]\n {2}17 \+\[masked:[\w-]+\]$/);
  });

  test("a tracked file that is ignored or may hold credentials gives only its changed lines", async () => {
    const repo = project();
    const files = (level) =>
      Object.fromEntries([".env", "local.cfg", ".env.example"].map((name) => [name, `HOST=inner\nLEVEL=${level}\n`]));
    repo.commit(files(1));
    repo.commit({ ".gitignore": "local.cfg\n" });
    repo.write(files(2));
    const material = await repo.gather({ diff: true });
    expect(sent(material).filter((path) => patches(material)[path].includes("HOST"))).toEqual([".env.example"]);
    expect(notes(material)).toEqual([
      ".env may hold credentials, so only its changed lines are sent",
      "local.cfg is ignored by git, so only its changed lines are sent",
    ]);
  });
});

describe("what is left out", () => {
  const generated = (version) => ({
    "uv.lock": numberedLines(5000, `dependency ${version}`),
    "web/pnpm-lock.yaml": `v: ${version}\n`,
    "web/bundle.js": `${`f(${version});`.repeat(500)}\n`,
    "api.pb.go": `// Code generated by protoc. DO NOT EDIT.\nconst V = ${version}\n`,
    "schema.sql": `-- ${version}\n`,
  });

  test("lock, generated and minified files are listed, unless named or all that changed", async () => {
    const repo = project();
    const attributes = "schema.sql linguist-generated\nown.lock -linguist-generated\n";
    repo.commit({
      ...generated(1),
      ".gitattributes": attributes,
      "a.ts": "1\n",
      "own.lock": "1\n",
      "same.lock": "1\n",
    });
    repo.write({ ...generated(2), "a.ts": "// @generated\n2\n", "own.lock": "2\n" });
    utimesSync(repo.at("same.lock"), 1, 1);
    const material = await repo.gather({ diff: true });
    expect(sent(material)).toEqual(["a.ts", "own.lock"]);
    expect(reasons(material)).toEqual({
      "api.pb.go": expect.stringContaining("says that it is generated"),
      "schema.sql": expect.stringContaining("linguist-generated"),
      "uv.lock": expect.stringContaining("is a lock file"),
      "web/bundle.js": expect.stringContaining("is minified"),
      "web/pnpm-lock.yaml": expect.stringContaining("is a lock file"),
    });
    const named = await repo.gather({ diff: true, paths: ["**", "pnpm-lock.yaml"] });
    expect(sent(named)).toEqual(["a.ts", "own.lock", "web/pnpm-lock.yaml"]);
    repo.commit();
    repo.write({ "web/pnpm-lock.yaml": "v: 3\n" });
    expect(sent(await repo.gather({ diff: true }))).toEqual(["web/pnpm-lock.yaml"]);
  });

  test("a deletion that does not fit is sent as its name and size", async () => {
    const repo = project();
    repo.commit({ "big.ts": numberedLines(7000), "small.ts": "bye\n" });
    for (const name of ["big.ts", "small.ts"]) rmSync(repo.at(name));
    const material = await repo.gather({ diff: true });
    expect(patches(material)).toEqual({
      "big.ts": "Deleted, 7,000 lines, not shown.",
      "small.ts": "Deleted, 1 line.\n     -bye",
    });
    expect(notes(material)).toEqual([expect.stringMatching(/^big.ts was deleted, and only its name and size/)]);
  });

  test("a notebook's embedded plot is replaced", async () => {
    const repo = project();
    repo.commit({ a: "" });
    repo.write({ "n.ipynb": `{\n"image/png": "${"iVBORw0K+g/A".repeat(9000)}",\n"source": "plot()"\n}\n` });
    const material = await repo.gather({ diff: true });
    expect(patches(material)["n.ipynb"]).toContain('"[108,000 characters of Base64]"');
    expect(notes(material)).toEqual(["n.ipynb is sent without 108,000 characters of Base64"]);
  });

  test("a small edit of a very large file is sent as its hunk", async () => {
    const repo = project();
    repo.commit({ "big.txt": numberedLines(400_000) });
    repo.write({ "big.txt": numberedLines(400_000).replace("line 300000\n", "edited\n") });
    expect(shownNumbers(await repo.gather({ diff: true }))).toEqual(range(299_997, 300_003));
  });

  test.each([
    [{ paths: ["src"] }, ".", ["src/a.test.ts", "src/a.ts", "src/deep/b.md"]],
    [{ paths: ["src/"], exclude: ["*.test.ts", "deep"] }, ".", ["src/a.ts"]],
    [{ exclude: ["*.md"] }, "src", ["app/[id]/p.ts", "src/a.test.ts", "src/a.ts"]],
    [{ paths: ["."] }, "src/deep", ["src/deep/b.md"]],
    [{ paths: ["deep/*.md", "src/a.ts", "../top.md"] }, "src", ["src/a.ts", "src/deep/b.md", "top.md"]],
    [{ paths: ["app/[id]"] }, ".", ["app/[id]/p.ts"]],
  ])("%j from %s chooses the same files of a diff and of a folder", async (patterns, from, expected) => {
    const names = ["app/[id]/p.ts", "src/a.test.ts", "src/a.ts", "src/deep/b.md", "top.md"];
    const repo = project(Object.fromEntries(names.map((name) => [name, "x\n"])));
    repo.git("init");
    const { attachments, skipped } = await repo.gather({ diff: true, files: [repo.cwd], ...patterns }, from);
    expect(attachments.map(({ path }) => path)).toEqual([...expected, ...expected]);
    expect(skipped.map(({ path }) => path).sort()).toEqual(names.filter((name) => !expected.includes(name)));
  });
});

describe("sources", () => {
  function branched() {
    const repo = project();
    repo.commit({ first: "1\n" });
    repo.git("checkout", "-b", "topic");
    repo.commit({ mine: "2\n" }, "Mine");
    repo.git("checkout", "main");
    repo.commit({ theirs: "3\n" });
    repo.git("checkout", "topic");
    return repo;
  }

  test("--staged sends the index, whatever the working tree holds", async () => {
    const repo = project();
    repo.commit({ a: "1\n", b: "1\n" });
    await expect(repo.gather({ staged: true })).rejects.toThrow("nothing has changed in the index");
    repo.write({ a: "staged\n" });
    repo.git("add", "a");
    repo.write({ a: "later\n", b: "2\n", untracked: "3\n", intended: "4\n" });
    repo.git("add", "-N", "intended");
    expect(patches(await repo.gather({ staged: true }))).toEqual({ a: "Modified, 1 line.\n     -1\n   1 +staged" });
    await expect(repo.gather({ staged: true, diff: "a..b" })).rejects.toThrow("has nothing staged");
  });

  test("a branch that has moved on gets a warning, whose fixes work", async () => {
    const repo = branched();
    repo.write({ draft: "4\n" });
    const material = await repo.gather({ diff: "main" });
    expect(sent(material)).toEqual(["draft", "mine", "theirs"]);
    expect(material.warnings).toEqual([expect.stringContaining("main has 1 commit that HEAD lacks")]);
    const fixes = [...material.warnings[0].matchAll(/--diff (\S+)/g)].map(([, diff]) => repo.gather({ diff }));
    expect((await Promise.all(fixes)).map((fixed) => [sent(fixed), fixed.warnings])).toEqual([
      [["mine"], []],
      [["draft", "mine"], []],
    ]);
    expect((await repo.gather({ diff: "main..topic" })).warnings[0]).toContain("main...topic");
  });

  test("a change from the merge base knows its ends and its commits", async () => {
    const repo = branched();
    const [base, head] = repo.git("rev-parse", "HEAD~1", "HEAD").split("\n");
    expect(await repo.change({ kind: "working", against: "main", fromMergeBase: true })).toMatchObject({
      files: [{ path: "mine", status: "added", lines: [{ mark: "added", number: 1, text: "2" }] }],
      commits: [{ id: head, message: "Mine" }],
      base,
      head,
    });
  });

  test("a shallow clone is named, and the fix works", async () => {
    const repo = branched();
    repo.git("clone", "--depth=1", "--no-single-branch", `file://${repo.cwd}`, "../clone");
    const ranges = ["HEAD^!", "origin/main...HEAD", "HEAD~1"];
    for (const diff of ranges) {
      await expect(repo.gather({ diff }, "../clone")).rejects.toMatchObject({
        message: expect.stringContaining("shallow"),
        hint: expect.stringContaining("git fetch --unshallow"),
      });
    }
    repo.git("-C", "../clone", "fetch", "--unshallow");
    for (const diff of ranges) expect(sent(await repo.gather({ diff }, "../clone"))).toEqual(["mine"]);
  });

  test("a UTF-16 script has a diff, uncommitted or committed, but text that git is told not to compare has none", async () => {
    const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
    const repo = project();
    repo.commit({ "a.ps1": utf16("# 圆桌\r\necho 1\r\n"), hidden: "one\n", ".gitattributes": "hidden -diff\n" });
    repo.write({ "a.ps1": utf16("# 圆桌\r\necho 2\r\n"), hidden: "two\n" });
    const expected = {
      "a.ps1": "Modified, 2 lines.\n   1  # 圆桌\n     -echo 1\n   2 +echo 2",
      hidden: "Modified. It is binary, so its content is not shown.",
    };
    expect(patches(await repo.gather({ diff: true }))).toEqual(expected);
    repo.commit();
    expect(patches(await repo.gather({ diff: "HEAD^!" }))).toEqual(expected);
  });

  test("a file in GBK is right with its encoding named, and otherwise has a note that names the option", async () => {
    const gbk = (version) => Buffer.from(`# \xd4\xb2\xd7\xc0\nv = ${version}\n`, "latin1");
    const repo = project();
    repo.commit({ "a.py": gbk(1) });
    repo.write({ "a.py": gbk(2), "new.py": gbk(3) });
    const named = await repo.gather({ diff: true, encoding: "gbk" });
    expect(Object.values(patches(named))).toEqual(Array(2).fill(expect.stringContaining("# 圆桌")));
    expect(named.notes).toEqual([]);
    expect(notes(await repo.gather({ diff: true }))).toEqual(Array(2).fill(expect.stringContaining("--encoding")));
  });

  test("from a subfolder, a file has one name", async () => {
    const repo = project({ "sub/a.ts": "1\n" });
    repo.git("init");
    const { attachments } = await repo.gather({ files: ["a.ts"], diff: true }, "sub");
    expect(attachments.map(({ path }) => path)).toEqual(["sub/a.ts", "sub/a.ts"]);
  });
});

describe("submodules", () => {
  function withSubmodule() {
    const library = project();
    library.commit({ "lib.ts": "one\n" });
    const repo = project();
    repo.commit({ "app.ts": "1\n" });
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.cwd, "vendor/lib");
    repo.commit();
    return { repo, library };
  }

  test("an edit inside one is sent: uncommitted, committed there, or recorded outside", async () => {
    const { repo } = withSubmodule();
    repo.write({ "vendor/lib/lib.ts": "two\n", "vendor/lib/new.ts": "new\n" });
    const inner = { "vendor/lib/lib.ts": expect.stringContaining("1 +two"), "vendor/lib/new.ts": expect.any(String) };
    expect(patches(await repo.gather({ diff: true, root: repo.cwd }))).toEqual(inner);
    repo.git("-C", "vendor/lib", "add", "-A");
    repo.git("-C", "vendor/lib", "commit", "-m", "Edit");
    const moved = { ...inner, "vendor/lib": expect.stringContaining("+Subproject commit") };
    expect(patches(await repo.gather({ diff: true }))).toEqual(moved);
    repo.commit();
    expect(patches(await repo.gather({ diff: "HEAD^!" }))).toEqual(moved);
    repo.git("submodule", "deinit", "--force", "vendor/lib");
    expect(reasons(await repo.gather({ diff: "HEAD^!" }))).toEqual({
      "vendor/lib/": expect.stringContaining("--init"),
    });
  });

  test("an update too large for the limit is listed, not refused", async () => {
    const { repo } = withSubmodule();
    repo.write({ "vendor/lib/lib.ts": numberedLines(9000) });
    repo.git("-C", "vendor/lib", "commit", "-am", "Grow");
    const material = await repo.gather({ diff: true });
    expect(sent(material)).toEqual(["vendor/lib"]);
    expect(reasons(material)).toEqual({ "vendor/lib/lib.ts": expect.stringContaining("does not fit") });
  });

  test("under a root, one whose repository lies outside is not read", async () => {
    const { repo, library } = withSubmodule();
    repo.write({ "app.ts": "2\n", "vendor/lib/lib.ts": "two\n", "vendor/lib/.git": `gitdir: ${library.at(".git")}\n` });
    expect(sent(await repo.gather({ diff: true }))).toContain("vendor/lib/lib.ts");
    expect(sent(await repo.gather({ diff: true, root: repo.cwd }))).toEqual(["app.ts"]);
  });
});

describe("a patch alone", () => {
  const summarise = ({ files }) =>
    files.map(({ path, oldPath, status, lines }) => [
      path,
      oldPath,
      status,
      lines.filter(({ mark }) => mark !== "context"),
    ]);

  test("gives the same changed lines as the repository, in each form that git prints", async () => {
    const repo = project();
    repo.commit({ "a b.ts": numberedLines(40), gone: "-- x\n", "文.md": numberedLines(9, "moved") });
    rmSync(repo.at("gone"));
    repo.git("mv", "文.md", "字.md");
    repo.commit({ "a b.ts": numberedLines(40).replace("line 5\n", "").replace("line 30", "++ 圆"), "src/new": "n" });
    const expected = summarise(await repo.change({ kind: "range", range: "HEAD^!" }));
    expect(expected).toHaveLength(4);
    const texts = [
      ["show"],
      ["show", "-U0"],
      ["show", "--no-prefix"],
      ["show", "--color"],
      ["format-patch", "-1", "--stdout"],
    ].map((args) => repo.git(...args));
    repo.env.PATH = "";
    for (const text of [...texts, texts[0].replaceAll("\n", "\r\n")]) {
      expect(summarise(await repo.change({ kind: "patch", text }))).toEqual(expected);
    }
  });

  test("may come from diff -u, and is refused when it is cut short or is no patch", async () => {
    const repo = project({ "old/a": "1\n2\n", "new/a": "1\n3\n" });
    const text = execFileSync("sh", ["-c", "diff -ru old new; true"], { cwd: repo.cwd, encoding: "utf8" });
    expect((await repo.change({ kind: "patch", text })).files).toMatchObject([
      { path: "a", lines: [{}, {}, { number: 2 }] },
    ]);
    await expect(repo.change({ kind: "patch", text: text.slice(0, -3) })).rejects.toThrow("of a is cut short");
    await expect(repo.change({ kind: "patch", text: "hello" })).rejects.toThrow("not a patch");
  });
});
