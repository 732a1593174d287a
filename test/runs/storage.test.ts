import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { auditSchema } from "../../src/runs/audit.js";
import { foldJournal } from "../../src/runs/fold.js";
import { readJournal } from "../../src/runs/journal-reader.js";
import { BIN, sandbox } from "../support/sandbox.js";

test("a journal cut at any byte opens with every whole event, and folds", async () => {
  const box = sandbox();
  box.table({ alpha: { text: "答案\nANSWER: A" }, bravo: {} });
  await box.run(["consult", "问题", "--choice", "x", "--choice", "y", "--rounds", "1"]);
  const whole = box.journal();
  const bytes = readFileSync(join(box.state, "runs", box.runIds()[0], "events.jsonl"));
  for (let length = 0; length <= bytes.length; length++) {
    writeFileSync(join(box.project, "events.jsonl"), bytes.subarray(0, length));
    const { entries, damagedLines } = readJournal(box.project);
    // An event is whole once its closing brace is there, newline or not.
    const count = bytes.subarray(0, length + 1).filter((byte) => byte === 10).length;
    expect([entries.length, damagedLines]).toEqual([count, 0]);
    if (bytes[length] !== 10) continue;
    expect(entries).toEqual(whole.slice(0, count));
    expect(auditSchema.parse(foldJournal(entries, { ownerAlive: false })).status).not.toBe("running");
  }
});

test("a damaged line costs only itself, and is reported", async () => {
  const box = sandbox();
  box.table({ alpha: {}, bravo: {} });
  await box.run(["consult", "Q"]);
  const path = join(box.state, "runs", box.runIds()[0], "events.jsonl");
  writeFileSync(path, readFileSync(path, "utf8").replace("\n", "\n\0\0garbage\n"));
  expect((await box.json(["show", "last"])).json).toMatchObject({
    status: "complete",
    warnings: ["1 line of the journal could not be read."],
  });
});

const LONG = { text: `${"word ".repeat(10_000)}THE-END` };

test("with an unwritable state folder the whole answers still reach stdout", async () => {
  const box = sandbox();
  box.table({ alpha: LONG, bravo: LONG });
  box.write(box.state, "a file where the folder should be");
  const { exitCode, stdout, stderr } = await box.run(["consult", "Q"]);
  expect(exitCode).toBe(0);
  expect(stdout.match(/THE-END/g)).toHaveLength(4);
  expect(stderr).toMatch(/warning: .*could not be fully saved.*SUPERBRAIN_HOME/);
});

test("when the disk fills in mid-run the answers still reach stdout, and what was saved still opens", async () => {
  const box = sandbox();
  // The size limit, in blocks of 512 bytes, fails our writes as a full disk would; the seats lift it for themselves.
  const seat = (id) => {
    const { executable, args, ...fields } = box.seat(id, LONG);
    return {
      ...fields,
      executable: "/bin/sh",
      args: ["-c", 'ulimit -S -f unlimited; exec "$@"', "sh", executable, ...args],
    };
  };
  box.config([seat("alpha"), seat("bravo")]);
  const script = 'trap "" XFSZ; ulimit -S -f 150; exec "$@"';
  const { stdout } = await execa("/bin/sh", ["-c", script, "sh", process.execPath, BIN, "consult", "Q", "--json"], {
    env: box.env,
    extendEnv: false,
  });
  expect(JSON.parse(stdout)).toMatchObject({
    status: "complete",
    unsaved: true,
    seats: [{ rounds: [LONG, LONG] }, { rounds: [LONG, LONG] }],
  });
  expect((await box.run(["show", "last", "--full"])).stdout).toContain("THE-END");
});

test("a closed stdout and stderr end us quietly, with the audit written", async () => {
  const box = sandbox();
  box.table({ alpha: LONG, bravo: LONG });
  const script = '{ "$@" 2>&1; echo $? >exit-code; } | :';
  await execa("/bin/sh", ["-c", script, "sh", process.execPath, BIN, "consult", "Q"], {
    cwd: box.project,
    env: box.env,
    extendEnv: false,
  });
  expect(readFileSync(join(box.project, "exit-code"), "utf8")).toBe("0\n");
  expect(box.audit().status).toBe("complete");
});

test("fifty consultations at once leave fifty correct records", async () => {
  const box = sandbox();
  const echo = (id) => ({
    id,
    label: id,
    executable: "/bin/cat",
    args: [],
    prompt_transport: "stdin",
    output_format: "text",
  });
  box.config([echo("alpha"), echo("bravo")]);
  const results = await Promise.all(Array.from({ length: 50 }, (_, n) => box.json(["consult", `Question <${n}>`])));
  expect(box.runIds()).toHaveLength(50);
  for (const [n, { json }] of results.entries()) {
    expect(json.status).toBe("complete");
    expect(box.audit(json.id)).toEqual(json);
    expect(new Set(JSON.stringify(box.journal(json.id)).match(/<\d+>/g))).toEqual(new Set([`<${n}>`]));
  }
});

// The fixture was written by version 0.1.0. It is never regenerated: what users have stored must keep opening.
test("a run stored in format 1 opens whole", async () => {
  const box = sandbox();
  cpSync(new URL("../fixtures/runs-v1", import.meta.url), join(box.state, "runs"), { recursive: true });
  const { json } = await box.json(["show", "last"]);
  expect(json).toMatchObject({ status: "complete", verdict: { answer: "SQLite" } });
  expect(json).toMatchObject(box.audit());
});
