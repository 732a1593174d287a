import { execaSync } from "execa";
import { expect, test } from "vitest";
import { consult } from "../../src/index.js";
import { connect } from "../mcp/client.js";
import { sandbox } from "../support/sandbox.js";
import { numberedLines } from "./project.js";

function repository(files, seats = {}) {
  const box = sandbox();
  box.table({ ann: {}, bob: {}, ...seats });
  const git = (...args) =>
    execaSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
      cwd: box.project,
      env: box.env,
      extendEnv: false,
    });
  const write = (more) => Object.entries(more).map(([name, text]) => box.write(name, text));
  write(files);
  git("init", "-b", "main");
  git("add", "-A");
  git("commit", "-m", "Start");
  const preview = async (...args) => (await box.json([...args, "--dry-run"])).json;
  return { box, git, write, preview };
}
const listPaths = ({ files }) => files.map(({ path }) => path);

test("the command line, a batch, MCP and the library choose the same files", async () => {
  const { box, git, write, preview } = repository({ "README.md": "" });
  write({ "src/a.ts": "1\n", "src/a.test.ts": "1\n", "docs/a.md": "1\n" });
  git("add", "-A");
  write({ "src/unstaged.ts": "1\n" });
  const flags = ["--staged", "--path", "src", "--exclude", "*.test.ts"];
  const fields = { staged: true, paths: ["src"], exclude: ["*.test.ts"] };
  const batch = box.write("../batch.jsonl", '{"question": "Safe?"}');
  const { call } = await connect(box);
  await call("consult", { question: "Safe?", rounds: 1, ...fields });
  const records = [
    box.audit(),
    await preview("consult", "Safe?", ...flags),
    (await box.json(["batch", batch, "--rounds", "1", ...flags])).json,
    await consult("Safe?", { ...fields, rounds: 1, cwd: box.project, env: box.env }),
  ];
  for (const record of records) {
    expect(listPaths(record)).toEqual(["src/a.ts"]);
    expect(record.skipped.filter(({ code }) => code)).toEqual([
      { path: "docs/a.md", reason: "matches no --path", code: "filtered" },
      { path: "src/a.test.ts", reason: "matches --exclude", code: "filtered" },
    ]);
  }
  expect((await preview("consult", "Safe?", "--path", "src")).error.message).toContain("there is none");
});

test("a refusal names the least limit that fits, and the review command", async () => {
  const { write, preview } = repository({ "a.ts": numberedLines(3000), "notes.md": "Background.\n" });
  write({ "a.ts": numberedLines(3000, "edit") });
  const ask = (question, ...more) => preview("consult", question, "--diff", "-f", "notes.md", ...more);
  for (const question of ["Safe?", "Safe? ".repeat(7000)]) {
    const { hint } = (await ask(question)).error;
    expect(hint).toContain("superbrain review");
    const [, option, limit] = /(--max-request-chars) (\d+)/.exec(hint);
    expect(listPaths(await ask(question, option, limit))).toEqual(["notes.md", "a.ts"]);
    expect((await ask(question, option, String(limit - 1))).error.hint).toBe(hint);
  }
});

test("what was left out or shortened is in the dry run, the digest and the record, with the warning", async () => {
  const { box, git, write } = repository({ "a.ts": "1\n", "yarn.lock": "1\n" });
  git("branch", "topic");
  write({ "big.ts": numberedLines(7000) });
  git("add", "-A");
  git("commit", "-m", "Move on");
  git("checkout", "topic");
  write({ "a.ts": "2\n", "yarn.lock": "2\n" });
  const args = ["consult", "Safe?", "--diff", "main", "--rounds", "1"];
  const outputs = [(await box.run([...args, "--dry-run"])).stdout, (await box.run(args)).stdout];
  for (const output of [...outputs, JSON.stringify(box.audit())]) {
    for (const words of ["is a lock file", "only its name and size", "main has 1 commit that HEAD lacks"]) {
      expect(output).toContain(words);
    }
  }
  expect(box.calls("ann")[0].prompt).toContain('changed too, and are not shown: "yarn.lock"');
});

test("a follow-up warns of material that has changed, and the options that it names refresh it", async () => {
  const { box, git, write, preview } = repository({ "a.ts": "1\n", "b.ts": "1\n", "notes.md": "old notes\n" });
  write({ "a.ts": "first try\n", "b.ts": "2\n" });
  await box.run(["consult", "Safe?", "--diff", "--path", "*.ts", "-f", "notes.md", "--rounds", "1"]);
  expect((await preview("follow-up", "last", "Sure?")).warnings).toEqual([]);

  write({ "a.ts": "second try\n", "notes.md": "new notes\n" });
  git("checkout", "b.ts");
  const stale = await preview("follow-up", "last", "Now?");
  expect(stale.seats[0].prompt).toMatch(/old notes[\s\S]*\+first try/);
  expect(stale.warnings).toEqual([
    expect.stringMatching(/notes\.md as sent before.* -f/),
    expect.stringContaining("add --diff --path '*.ts'"),
  ]);
  const fresh = await preview("follow-up", "last", "Now?", "--diff", "--path", "*.ts", "-f", "notes.md");
  expect([fresh.warnings, listPaths(fresh)]).toEqual([[], ["notes.md", "a.ts"]]);
  expect(fresh.seats[0].prompt).toMatch(/new notes[\s\S]*\+second try/);
});

test("a carried diff gives up context to make room for a follow-up's file", async () => {
  const { box, write, preview } = repository({ "a.ts": numberedLines(3000), "b.ts": numberedLines(3000, "other") });
  write({ "a.ts": numberedLines(3000).replace("line 9\n", "edit\n") });
  await box.run(["consult", "Safe?", "--diff", "--rounds", "1"]);
  expect(box.calls("ann")[0].prompt).toContain("3000  line 3000");
  const { prompt } = (await preview("follow-up", "last", "And this?", "-f", "b.ts")).seats[0];
  expect(prompt).toMatch(/other 3000[\s\S]* 9 \+edit/);
  expect(prompt).not.toContain("line 3000");
});

test("in a long line of follow-ups the oldest exchanges give way, and the record says so", async () => {
  const long = { text: "Because. ".repeat(1000) };
  const { box } = repository({ a: "" }, { ann: long, bob: long });
  await box.run(["consult", "Number 0?", "--rounds", "1"]);
  for (const number of [1, 2, 3]) await box.run(["follow-up", "last", `Number ${number}?`, "--rounds", "1"]);
  expect(
    box
      .calls("ann")
      .at(-1)
      .prompt.match(/Number \d/g),
  ).toEqual(["Number 1", "Number 2", "Number 3"]);
  const { json } = await box.json(["follow-up", "last", "Number 4?", "--rounds", "1"]);
  expect(json.skipped).toEqual([{ path: "the 2 oldest exchanges", reason: expect.stringContaining("gave way") }]);
});
