import { chmodSync, existsSync, linkSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isAlive } from "../../src/process/identity.js";
import { KEY, rig } from "./rig.js";

const WRITE = { policy: "workspace-write" };

describe("reading", () => {
  test("Read numbers lines, pages, and explains what it cannot read", async () => {
    const { box, use } = await rig();
    box.write("a.txt", "one\r\ntwo\r\nthree\r\n");
    box.write("empty.txt", "");
    box.write("a.bin", Buffer.from([0, 1, 2]));
    const reads = [
      { file_path: "a.txt" },
      { file_path: join(box.project, "a.txt"), offset: 2, limit: 1 },
      ...["empty.txt", "a.bin", "gone", "."].map((file_path) => ({ file_path })),
      {},
    ];
    expect(await use(reads.map((input) => ["Read", input]))).toEqual([
      "1\tone\n2\ttwo\n3\tthree",
      "2\ttwo\n[It has 3 lines; go on with offset 3.]",
      "The file is empty.",
      "a.bin is binary (3 bytes).",
      "gone does not exist.",
      ". is not a regular file.",
      expect.stringMatching(/^Wrong arguments for Read.*file_path/s),
    ]);
  });

  test("Glob and Grep leave out what git ignores, .git, and links", async () => {
    const { box, use } = await rig();
    box.write(".gitignore", "build/\n");
    for (const path of ["src/a.ts", "src/deep/b.ts", "c.md", "build/d.ts", ".git/e.ts", "../out/f.ts"])
      box.write(path, "first\nNeedle\nlast\n");
    symlinkSync(join(box.root, "out"), join(box.project, "linked"));
    expect(
      await use([
        ["Glob", { pattern: "**/*.ts" }],
        ["Glob", { pattern: "*.ts", path: "src" }],
        ["Grep", { pattern: "needle", "-i": true, glob: "*.ts" }],
        ["Grep", { pattern: "Needle", path: "c.md", "-B": 1 }],
        ["Grep", { pattern: "st$", output_mode: "count", path: "src/deep" }],
        ["Grep", { pattern: "Needle", output_mode: "files_with_matches", head_limit: 2 }],
        ["Grep", { pattern: "(" }],
      ]),
    ).toEqual([
      "src/a.ts\nsrc/deep/b.ts",
      "src/a.ts",
      "src/a.ts:2:Needle\nsrc/deep/b.ts:2:Needle",
      "c.md-1-first\nc.md:2:Needle",
      "src/deep/b.ts:2",
      "c.md\nsrc/a.ts\n[There are more; narrow the search.]",
      expect.stringContaining("Invalid regular expression"),
    ]);
  });

  test("no way of naming a path reaches what is outside or left out", async () => {
    const { box, use } = await rig();
    box.write(".gitignore", "build/\n");
    for (const path of ["build/x.txt", ".git/x.txt", "../out/x.txt"]) box.write(path, "PRIVATE");
    for (const [link, target] of [
      ["away", "../out"],
      ["built", "build"],
    ])
      symlinkSync(target, join(box.project, link));
    const results = await use(
      ["../out", join(box.root, "out"), "away", "build", "built", ".git", "build/../build"].flatMap((folder) => [
        ["Read", { file_path: `${folder}/x.txt` }],
        ["Glob", { pattern: `${folder}/*` }],
        ["Grep", { pattern: ".", path: folder }],
        ["Grep", { pattern: ".", glob: `${folder}/x.txt` }],
      ]),
    );
    expect(results.filter((text) => !/outside the workspace|left out/.test(text))).toEqual([]);
  });

  test("a secret can be neither read nor guessed by searching", async () => {
    const { box, use } = await rig();
    box.write("a.txt", `value ${KEY}\n`);
    const [read, guess] = await use([
      ["Read", { file_path: "a.txt" }],
      ["Grep", { pattern: KEY.slice(0, 6) }],
    ]);
    expect([read, guess]).toEqual([expect.stringMatching(/^1\tvalue \[masked:\S+$/), "No line matches."]);
  });

  test("a pattern that would backtrack for ever is an error for the model", async () => {
    const { box, use } = await rig();
    box.write("a".repeat(200), `${"a".repeat(100)}!`);
    const results = await use([
      ["Grep", { pattern: "^(a+)+$" }],
      ["Glob", { pattern: `${"*a".repeat(30)}*b` }],
    ]);
    expect(results).toEqual(Array(2).fill(expect.stringContaining("takes too long")));
  });
});

describe("writing", () => {
  test("Write and Edit run in order, and keep a file's mode, BOM and line ends", async () => {
    const { box, use } = await rig();
    const script = box.write("run.sh", "\ufeffone\r\ntwo\r\ntwo\r\n");
    chmodSync(script, 0o775);
    const edit = (old_string, new_string, replace_all?) => [
      "Edit",
      { file_path: "run.sh", old_string, new_string, replace_all },
    ];
    const results = await use(
      [
        ["Write", { file_path: "new/a.txt", content: "fresh" }],
        ["Read", { file_path: "new/a.txt" }],
        edit("two", "2"),
        edit("absent", ""),
        edit("one\ntwo", "$& 1\ntwo"),
        edit("two", "2", true),
      ],
      WRITE,
    );
    expect(results.slice(0, 4)).toEqual([
      "Created new/a.txt",
      "1\tfresh",
      expect.stringContaining("2 times"),
      expect.stringContaining("not in run.sh"),
    ]);
    expect(readFileSync(script, "utf8")).toBe("\ufeff$& 1\r\n2\r\n2\r\n");
    expect(statSync(script).mode & 0o777).toBe(0o775);
  });

  test("nothing is written outside, through a link, into .git, or to .gitignore", async () => {
    const { box, use } = await rig();
    const outside = box.write("../out/kept.txt", "kept");
    box.write(".gitignore", ".env\n");
    symlinkSync("../out", join(box.project, "away"));
    symlinkSync("../out/new.txt", join(box.project, "dangling"));
    linkSync(outside, join(box.project, "hard"));
    const names = ["../out/new.txt", "away/new.txt", "dangling", "hard", ".git/hooks/pre-commit", ".env", ".gitignore"];
    await use(
      names.map((file_path) => ["Write", { file_path, content: "changed" }]),
      WRITE,
    );
    expect(["../out/new.txt", ".git", ".env"].filter((path) => existsSync(join(box.project, path)))).toEqual([]);
    expect([outside, join(box.project, ".gitignore")].map((path) => readFileSync(path, "utf8"))).toEqual([
      "kept",
      ".env\n",
    ]);
  });

  test("a file is not damaged by its own mask or by another encoding", async () => {
    const { box, use } = await rig();
    const files = [box.write("a.txt", `${KEY}\n`), box.write("latin.txt", Buffer.from("caf\xe9 au lait", "latin1"))];
    const before = files.map((path) => readFileSync(path));
    const results = await use(
      [
        ["Write", { file_path: "a.txt", content: "[masked:secret]\nmore\n" }],
        ["Edit", { file_path: "latin.txt", old_string: "lait", new_string: "x" }],
      ],
      WRITE,
    );
    expect(results).toEqual([expect.stringContaining("replace a secret"), expect.stringContaining("not UTF-8")]);
    expect(files.map((path) => readFileSync(path))).toEqual(before);
  });

  test("NotebookEdit replaces, inserts and deletes cells", async () => {
    const { box, use } = await rig();
    const cell = (id) => ({
      cell_type: "code",
      execution_count: 1,
      id,
      metadata: {},
      outputs: [{ text: "old" }],
      source: [id],
    });
    const path = box.write("n.ipynb", {
      cells: ["a", "b", "c"].map(cell),
      metadata: { kept: true },
      nbformat: 4,
      nbformat_minor: 5,
    });
    const edits = [
      { cell_id: "a", new_source: "x = 1\nprint(x)" },
      { cell_id: "a", edit_mode: "insert", cell_type: "markdown", new_source: "# Title" },
      { cell_number: 2, edit_mode: "delete" },
      { cell_number: 9, edit_mode: "delete" },
    ];
    const results = await use(
      edits.map((edit) => ["NotebookEdit", { notebook_path: "n.ipynb", ...edit }]),
      WRITE,
    );
    expect(results.at(-1)).toBe("The notebook has only 3 cells.");
    expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({
      metadata: { kept: true },
      cells: [
        { id: "a", source: ["x = 1\n", "print(x)"], outputs: [], execution_count: null },
        { cell_type: "markdown", id: expect.any(String), source: ["# Title"] },
        cell("c"),
      ],
    });
  });
});

describe("Bash", () => {
  test("reports output and exit codes, hides the seat's key, and ends a command's whole tree on time", async () => {
    const { box, use } = await rig();
    symlinkSync("/bin/sh", join(box.bin, "sh"));
    const linger = `node -e 'fs.writeFileSync("pid", String(process.pid)); setInterval(() => {}, 1000)' & until [ -s pid ]; do :; done`;
    const commands = [
      { command: 'pwd; echo "[$TEST_ACCESS]"' },
      { command: "echo bad >&2; exit 3" },
      { command: linger },
      { command: "while :; do :; done", timeout: 100 },
    ];
    const results = await use(
      commands.map((input) => ["Bash", input]),
      { policy: "full-access" },
    );
    expect(results).toEqual([`${box.project}\n[]`, "bad\nExit code 3", "(no output)", "It was ended after 100 ms."]);
    await expect.poll(() => isAlive(Number(readFileSync(join(box.project, "pid"), "utf8")))).toBe(false);
  });
});
