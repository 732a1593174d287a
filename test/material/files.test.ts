import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { symlinkSync, truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { KEY, project } from "./project.js";

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
const PNG = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13]);

describe("names", () => {
  test("a file is masked, and carries the hash and size of what was read", async () => {
    const source = `const token = "${KEY}";\n`;
    const { attachments, masked } = await project({ "src/a.ts": source }).gather({ files: ["src/a.ts"] });
    expect(attachments).toMatchObject([
      { kind: "file", path: "src/a.ts", sha256: sha256(source), bytes: source.length },
    ]);
    expect(attachments[0]!.text).toMatch(/^const token = "\[masked/);
    expect(masked).toMatchObject([{ where: "src/a.ts", count: 1 }]);
  });

  test("entries keep their order, and a file that several cover is sent once", async () => {
    const { paths } = project({ "src/a.ts": "a", "src/b.ts": "b", "src/.rc": "c" });
    expect(await paths("src/b.ts", "src", "**/*.ts")).toEqual(["src/b.ts", "src/.rc", "src/a.ts"]);
  });

  test.each([
    ["*.ts", ["a.ts"]],
    ["./src/*.{ts,js}", ["src/b.ts", "src/c.js"]],
    ["**/d.ts", ["src/deep/d.ts"]],
    ["*/*/?.ts", ["src/deep/d.ts"]],
    ["{src/deep,nowhere}/*.ts", ["src/deep/d.ts"]],
    ["src/d*/", ["src/deep/d.ts"]],
    ["~/project/src/[b].ts", ["src/b.ts"]],
    ["app/[id].tsx", ["app/[id].tsx"]],
    ["app/(shop)/[slug]/*.tsx", ["app/(shop)/[slug]/page.tsx"]],
    ["**/(shop)/**", ["app/(shop)/[slug]/page.tsx"]],
  ])("%s", async (pattern, expected) => {
    const names = ["a.ts", "src/b.ts", "src/c.js", "src/deep/d.ts", "app/[id].tsx", "app/i.tsx"];
    const { paths } = project(Object.fromEntries([...names, "app/(shop)/[slug]/page.tsx"].map((name) => [name, "x"])));
    expect(await paths(pattern)).toEqual(expected);
  });

  test("names start at base, and - is standard input", async () => {
    const { gather } = project({ "asks/a.md": "a" });
    const { attachments } = await gather({ files: ["a.md", "-"], base: "asks", stdin: Buffer.from("piped") });
    expect(attachments).toMatchObject([{ path: "asks/a.md" }, { kind: "stdin", text: "piped" }]);
  });

  test("UTF-16 and a BOM read as the plain text, and a stray byte is reported", async () => {
    const utf16 = Buffer.from("\ufeff圆桌 ok", "utf16le");
    const { attachments, notes } = await project({
      be: Buffer.from(utf16).swap16(),
      bom: "\ufeff圆桌 ok",
      latin: Buffer.from("caf\xe9", "latin1"),
      le: utf16,
    }).gather({ files: ["."] });
    expect(attachments.map(({ text }) => text)).toEqual(["圆桌 ok", "圆桌 ok", "caf\ufffd", "圆桌 ok"]);
    expect(notes).toEqual([{ path: "latin", note: expect.stringContaining("1 replacement character") }]);
  });
});

describe(".gitignore", () => {
  test("parent, nested and excluded patterns apply as git applies them, and what they hide is reported", async () => {
    const { gather, git, write } = project({
      ".gitignore": "*.log\r\nbuild/\n/src/top.txt\n",
      "src/.gitignore": "!keep.log\n*.tmp\n",
      "src/lib/.gitignore": "!build/\n",
      ...Object.fromEntries(
        [
          "a.log",
          "keep.log",
          "b.tmp",
          "top.txt",
          "mine",
          "build/x",
          "lib/top.txt",
          "lib/build/y",
          "lib/build/z.log",
        ].map((name) => [`src/${name}`, "x"]),
      ),
    });
    git("init");
    write({ ".git/info/exclude": "mine\n" });
    const { attachments, skipped } = await gather({ files: ["."] }, "src");
    const unignored = git("-C", "src", "ls-files", "--others", "--exclude-standard").trim().split("\n");
    expect(attachments.map(({ path }) => path)).toEqual(unignored);
    expect(skipped.map(({ path }) => path)).toEqual(["a.log", "b.tmp", "build/", "lib/build/z.log", "mine", "top.txt"]);
  });

  test("what is named is sent though ignored, and other patterns still hold inside it", async () => {
    const { paths } = project({ ".gitignore": "dist\n.env\n", "dist/a.js": "a", "dist/.env": "b", ".env": "c" });
    expect(await paths("dist", ".env")).toEqual(["dist/a.js", ".env"]);
  });

  test("a glob that matches only ignored files says so", async () => {
    await expect(project({ ".gitignore": "*.log", "a.log": "x" }).paths("*.log")).rejects.toThrow(
      "*.log matches no file that can be sent (a.log is ignored by git)",
    );
  });
});

describe("what cannot be sent", () => {
  test("one error names every bad entry", async () => {
    const { gather, at } = project({ "main.ts": "x", "logo.png": PNG });
    execFileSync("mkfifo", [at("pipe")]);
    symlinkSync("loop", at("loop"));
    const error = await gather({ files: ["mian.ts", "*.py", "logo.png", "pipe", "loop", "-", "main.ts"] }).catch(
      (e) => e,
    );
    expect(error.code).toBe("bad_material");
    expect(error.message.split("\n")).toEqual([
      "mian.ts does not exist (did you mean main.ts?).",
      "*.py matches no file.",
      "logo.png is binary, or UTF-16 with no byte order mark (8 bytes).",
      "pipe is empty.",
      "loop is a loop of symbolic links.",
      "Standard input is empty.",
    ]);
  });

  test("an endless pattern is a bad name", async () => {
    await expect(project().paths(`${"a".repeat(70_000)}*`)).rejects.toMatchObject({ code: "bad_material" });
  });

  test("inside a folder the same things are reported, and the rest is sent", async () => {
    const { gather, at } = project({ "main.ts": "x", "logo.png": PNG, "../private": "p" });
    execFileSync("mkfifo", [at("pipe"), at(".gitignore")]);
    symlinkSync(".", at("self"));
    symlinkSync("../private", at("out"));
    const { attachments, skipped } = await gather({ files: ["."] });
    expect(attachments.map(({ path }) => path)).toEqual(["main.ts"]);
    expect(skipped.map(({ path }) => path)).toEqual([".gitignore", "logo.png", "out", "pipe", "self"]);
  });

  test("the budget counts characters, and its error names each file, its size and the setting", async () => {
    const { gather } = project({ "a.txt": "字".repeat(600), "b.txt": "b".repeat(300) });
    expect((await gather({ files: ["."], budget: { chars: 1000, usedChars: 100 } })).attachments).toHaveLength(2);
    await expect(gather({ files: ["."], budget: { chars: 1000, usedChars: 101 } })).rejects.toMatchObject({
      message: expect.stringMatching(/1,001 characters.*1,000:\n {2}a.txt: 600 characters\n {2}b.txt: 300 characters/),
      hint: expect.stringMatching(/--max-request-chars.*limits\.max_request_chars.*-f FILE:-200/s),
    });
  });

  test("a huge file is measured, not read", async () => {
    const { paths, at } = project({ "huge.log": "line\n".repeat(5000) });
    truncateSync(at("huge.log"), 5_000_000_000);
    await expect(paths(".")).rejects.toThrow("huge.log: 5,000,000,000 bytes");
  });

  test("a huge tree is refused part-way, in a message of bounded size", async () => {
    const { paths } = project(Object.fromEntries(Array.from({ length: 5100 }, (_, n) => [`f${n}`, ""])));
    const { message } = await paths(".").catch((error) => error);
    expect(message).toContain("more than 5,000 files");
    expect(message.length).toBeLessThan(3000);
  });
});

describe("boundaries", () => {
  const secrets = { forbidden: ["view.md", "state"], baselineSha256: sha256("my view") };
  const files = { "a.md": "a", "view.md": "my view", "copy.md": "my view", "state/runs/1.md": "run" };

  test.each(["view.md", "copy.md", "alias", "state", "state/runs/1.md", "state/**/*.md", "-"])(
    "naming %s is an error",
    async (name) => {
      const { gather, at } = project(files);
      symlinkSync("state/runs/1.md", at("alias"));
      await expect(gather({ ...secrets, files: [name], stdin: Buffer.from("my view") })).rejects.toThrow(
        "no seat may see",
      );
    },
  );

  test.each([".", "**/*.md"])("%s leaves out the baseline, its copy and the state folder", async (name) => {
    const { attachments, skipped } = await project(files).gather({ ...secrets, files: [name] });
    expect(attachments.map(({ path }) => path)).toEqual(["a.md"]);
    expect(skipped.map(({ path }) => path)).toEqual(["copy.md", "state/", "view.md"]);
  });

  test.each(["../other.txt", "../missing.txt", "~/other.txt", "../*.txt", "..", "link", "up/other.txt", "up/*.txt"])(
    "with a root, %s is refused",
    async (name) => {
      const { gather, at, cwd } = project({ "../other.txt": "private" });
      symlinkSync("../other.txt", at("link"));
      symlinkSync("..", at("up"));
      await expect(gather({ files: [name], root: cwd })).rejects.toThrow(`${name} is outside the root folder`);
    },
  );

  test("with a root, a wildcard does not lead out either", async () => {
    const { gather, cwd } = project({ "../other.txt": "private", "src/a.txt": "a" });
    await expect(gather({ files: ["{..,x}/*.txt", "*/../../*.txt"], root: cwd })).rejects.toThrow(
      /matches no file.\n.*matches no file/,
    );
  });
});
