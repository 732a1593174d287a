import { execFileSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { readChunks } from "../../../src/material/read/source.js";
import { BIN, sandbox } from "../../support/sandbox.js";
import { KEY, project } from "../project.js";

const GBK = Buffer.from("d4b2d7c0d4b2d7c00a", "hex");

describe("text", () => {
  test("a replacement character that the file holds gets no note", async () => {
    const text = "\ufffd\ufffd\ufffd\n";
    const { attachments, notes } = await project({ a: text, b: text }).gather({ files: ["a", "b:1-1"] });
    expect(attachments).toMatchObject([{ text }, { text }]);
    expect(notes).toEqual([]);
  });

  test.each(["a.c", "a.c:1-1", ".", "-"])("%s in GBK is right with its encoding, and noted without", async (entry) => {
    const { gather } = project({ "a.c": GBK });
    const named = await gather({ files: [entry], stdin: GBK, encoding: "GBK" });
    expect(named).toMatchObject({ attachments: [{ text: "圆桌圆桌\n" }], notes: [] });
    const unnamed = await gather({ files: [entry], stdin: GBK });
    expect(unnamed.attachments[0].text).toContain("\ufffd");
    expect(unnamed.notes).toMatchObject([{ note: expect.stringContaining("--encoding") }]);
  });

  test("colour codes go before masking, since one can split a key", async () => {
    const log = `\x1b[1;31mERROR\x1b[0m\x1b[K ${KEY.slice(0, 9)}\x1b[0m${KEY.slice(9)}\n`;
    const { attachments, notes } = await project({ "ci.txt": log }).gather({ files: ["ci.txt"] });
    expect(attachments[0].text).toMatch(/^ERROR \[masked:[a-z-]+\]\n$/);
    expect(notes).toMatchObject([{ path: "ci.txt", note: expect.stringContaining("colour codes") }]);
  });
});

describe("a notebook", () => {
  test("is sent as its cells and text outputs, however large its plots", async () => {
    const plot = { data: { "image/png": "A".repeat(2_000_000), "text/plain": ["<Figure>"] } };
    const outputs = [{ text: ["a\n", "b\n"] }, plot, { ename: "E", traceback: ["\x1b[31mKeyError\x1b[0m: 'x'"] }];
    const cells = [
      { cell_type: "markdown", source: "# Title ![](data:image/png;base64,AAAA)" },
      { cell_type: "code", source: ["x = 1\n", "plot(x)"], outputs },
    ];
    const { attachments, notes } = await project({ "a.ipynb": JSON.stringify({ cells }) }).gather({ files: ["."] });
    expect(attachments[0].text.split("\n\n")).toEqual([
      "[cell 1: markdown]\n# Title ![]([image left out])",
      "[cell 2: code]\nx = 1\nplot(x)",
      "[output of cell 2]\na\nb",
      "[output of cell 2]\n<Figure>\n[image/png left out]",
      "[output of cell 2]\nKeyError: 'x'\n",
    ]);
    expect(notes[0].note).toContain("its 2 cells");
  });

  test("that is broken is sent as it is", async () => {
    expect(await project({ "a.ipynb": "<<<<<<< HEAD\n{" }).gather({ files: ["a.ipynb"] })).toMatchObject({
      attachments: [{ text: "<<<<<<< HEAD\n{" }],
      notes: [{ note: expect.stringContaining("not a valid notebook") }],
    });
  });
});

describe("a pipe", () => {
  test("is not opened under a root, and is given up when its writer stays silent", async () => {
    const { gather, at, cwd } = project();
    execFileSync("mkfifo", [at("pipe")]);
    const writer = openSync(at("pipe"), "r+");
    await expect(gather({ files: ["pipe"], root: cwd })).rejects.toThrow("pipe is not a regular file");
    await expect(readChunks(at("pipe"), 50).next()).rejects.toThrow("gave nothing");
    closeSync(writer);
  });
});

describe("from a shell", () => {
  function shell(seats = {}) {
    const box = sandbox();
    box.table({ ann: {}, bob: {}, ...seats });
    const options = { cwd: box.project, env: box.env, extendEnv: false };
    const run = (line) =>
      execa("/bin/bash", ["-c", `sb() { "$0" "$1" "\${@:2}"; }; ${line}`, process.execPath], options);
    return { box, run: (line) => run(line.replaceAll("superbrain", `sb "${BIN}"`)) };
  }

  test("a slow command, a range, the end of stdin and an encoding reach the seats, and citations follow", async () => {
    const { box, run } = shell({ ann: { text: "See app.py:1480, app.py:2 and app.py:1482." } });
    box.write("app.py", Array.from({ length: 2000 }, (_, index) => `step(${index + 1})\n`).join(""));
    box.write("old.c", GBK);
    const files = "-f <(/bin/sleep 1; echo late) -f app.py:1480-1481 -f -:-1 -f old.c --encoding gbk";
    const { stdout, stderr } = await run(
      `printf '%s\\n' {1..500} | superbrain consult Why? ${files} --rounds 1 --json`,
    );
    const [{ prompt }] = box.calls("bob");
    expect(prompt).toMatch(/1\| late.*\n1480\| step\(1480\)\n1481\| step\(1481\)\n.*\n500\| 500\n.*1\| 圆桌圆桌/s);
    const audit = JSON.parse(stdout);
    expect(audit.files[1]).toMatchObject({ path: "app.py", first_line: 1480 });
    expect(audit.notes).toContainEqual({ path: "app.py", note: "was cut to lines 1480-1481 of its 2,000 lines" });
    const flags = audit.seats[0].rounds[0].citation_flags;
    expect(flags.map(({ citation }) => citation)).toEqual(["app.py:2", "app.py:1482"]);
    expect(stderr).not.toContain("-f -");
  });

  test("input that is not read gets a warning, and stays unread", async () => {
    const { box, run } = shell();
    const { stdout, stderr } = await run("echo kept | { superbrain consult Why? --rounds 1; read -r; echo $REPLY; }");
    expect(stderr).toMatch(/stdin.*add -f - /);
    expect(stdout).toMatch(/add -f - .*kept$/s);
    expect(box.calls("bob")[0].prompt).not.toContain("kept");
  });

  test.each([
    ["< log", true],
    ["< empty", false],
    ["< /dev/null", false],
    ["", false],
  ])("with stdin %j the dry run warns: %s", async (redirection, warns) => {
    const { box, run } = shell();
    box.write("log", "text");
    box.write("empty", "");
    const { stdout } = await run(`superbrain consult Why? --dry-run ${redirection}`);
    expect(stdout.includes("add -f -")).toBe(warns);
  });
});
