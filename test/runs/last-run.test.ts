import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { chooseRun } from "../../src/runs/last-run.js";
import { newRunId, nextRunId } from "../../src/runs/run-id.js";
import { connect } from "../mcp/client.js";
import { sandbox } from "../support/sandbox.js";
import { storeRun } from "../support/stored-runs.js";

let seconds = 0;
/** Later than every run so far, and than the call before. */
const soon = () => new Date(Date.now() + ++seconds * 1000);

test("after the clock steps back an hour, last is still the run that started last", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: {} });
  const clock = box.write(
    join(box.root, "clock.mjs"),
    `const RealDate = Date;
    globalThis.Date = class extends RealDate {
      constructor(...args) { super(...(args.length ? args : [Date.now()])); }
      static now() { return RealDate.now() - 3_600_000; }
    };`,
  );
  await box.run(["consult", "Before", "--rounds", "1"]);
  const env = { NODE_OPTIONS: `--import=${pathToFileURL(clock)}` };
  await box.run(["consult", "After", "--rounds", "1"], { env });

  expect((await box.json(["verdict", "last", "Agreed."])).json.question).toBe("After");
  const [after, before] = (await box.json(["history"])).json.runs;
  expect([after.question, before.question]).toEqual(["After", "Before"]);
  expect(after.started_at < before.started_at).toBe(true);
});

test.each(["20990101-235959-rr0000", "20990101-000000-zzzzzz", "20990101-000000-a"])(
  "a new id sorts after %s",
  (id) => {
    const box = sandbox();
    storeRun(box.state, { id });
    expect(nextRunId(box.host) > id).toBe(true);
  },
);

test("verdict, follow-up and resume take the last run that they can apply to", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: {} });
  const { id } = (await box.json(["consult", "Which?", "--rounds", "1"])).json;
  storeRun(box.state, { kind: "agent", at: soon() });
  const turn = storeRun(box.state, { kind: "thread", at: soon() });
  mkdirSync(join(box.state, "runs", newRunId(soon())));

  expect((await box.json(["show", "last"])).json.id).toBe(turn);
  expect(await box.json(["verdict", "last", "Yes."])).toMatchObject({ json: { id }, stderr: "" });
  storeRun(box.state, { scripted: true, at: soon() });
  expect((await box.json(["resume", "last"])).json.id).toBe(id);
  expect((await box.json(["follow-up", "last", "And?", "--rounds", "1"])).json.follows).toBe(id);
});

test("with no run to apply to, nothing is written, and an unreadable run is not passed over", async () => {
  const box = sandbox();
  const agent = storeRun(box.state, { kind: "agent" });
  expect(await box.json(["verdict", "last", "Yes."])).toMatchObject({
    exitCode: 2,
    json: { error: { code: "not_found" } },
  });
  expect(box.journal(agent).at(-1).type).toBe("run_finished");

  storeRun(box.state);
  box.write(join(box.state, "runs", newRunId(), "events.jsonl"), '{"type":"run_started","version":99}\n');
  expect((await box.json(["verdict", "last", "Yes."])).json.error.code).toBe("unsupported");
});

test("a caller's own test of the header decides, however long that header is", () => {
  const box = sandbox();
  const wanted = storeRun(box.state, { question: "漢".repeat(50_000), metadata: { branch: "fix" } });
  storeRun(box.state, { metadata: { branch: "main" } });
  const target = {
    noun: "run",
    hint: "",
    kinds: ["consultation"],
    appliesTo: (header) => header.metadata?.branch === "fix",
  };
  expect(chooseRun("last", target, box.host)).toEqual({ id: wanted });
});

test("a run records its repository, and last says when that is another one", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: {} });
  const shop = join(box.root, "shop");
  box.write(join(shop, ".git"), "gitdir: elsewhere\n");
  box.write(join(shop, "src", "a.ts"), "");
  symlinkSync(shop, join(box.root, "link"));
  const { json } = await box.json(["consult", "Which?", "--rounds", "1"], { cwd: join(shop, "src") });
  expect(json.repository).toBe(shop);
  expect((await box.run(["show", "last", "--html"])).stdout).not.toContain(shop);

  const notice = `${json.id}, is from another repository: ${shop}`;
  expect((await box.run(["verdict", "last", "Yes."], { cwd: join(box.root, "link") })).stderr).toBe("");
  expect((await box.run(["verdict", json.id, "Yes."])).stderr).toBe("");
  for (const args of [
    ["verdict", "last", "Yes."],
    ["resume", "last"],
    ["follow-up", "last", "And?", "--dry-run"],
  ]) {
    expect(await box.run(args)).toMatchObject({ exitCode: 0, stderr: expect.stringContaining(notice) });
  }

  storeRun(box.state, { kind: "agent", at: soon() });
  const { call } = await connect(box);
  const calls = { verdict: { text: "Yes." }, resume: {}, follow_up: { question: "And?", rounds: 1 } };
  for (const [tool, input] of Object.entries(calls)) {
    const { data, text } = await call(tool, { id: "last", ...input });
    expect(data.next).toContain(notice);
    expect(text).toContain(notice);
  }
  expect(box.audit()).toMatchObject({ follows: json.id, repository: box.project });
});
