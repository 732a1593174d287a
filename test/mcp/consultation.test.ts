import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { connect } from "./client.js";

const question = "Which store?";
const says = (answer) => ({ text: `Because of reasons.\nPOSITION: Use ${answer}.\nANSWER: ${answer}` });

test("a consultation returns the CLI's digest as data and as text, with progress on the way", async () => {
  const box = sandbox();
  box.table({ ann: says("SQLite"), bob: says("Postgres") });
  box.write("src/queue.ts", "export const queue = [];\n");
  const { call } = await connect(box);
  const baseline = "My own view is that files would do.";
  const progress = [];
  const { data, text } = await call(
    "consult",
    { question, choices: ["SQLite", "Postgres"], files: ["src"], baseline, context: null },
    { onprogress: (step) => progress.push(step) },
  );

  expect(data.status).toBe("complete");
  const { stdout } = await box.run(["show", data.id]);
  expect(data.digest.trim()).toBe(
    stdout.replaceAll(`superbrain show ${data.id} --full`, `superbrain_show {"id":"${data.id}","full":true}`).trim(),
  );
  expect(text).toContain(`id: ${data.id}\nstatus: complete\n`);
  expect(text).toContain(data.digest);
  expect(progress.map(({ message }) => message)).toContain("round 1 ann: answered");
  expect(progress.map((step) => step.progress)).toEqual(progress.map((_, index) => index + 1));
  expect(box.calls("ann")[0].prompt).toContain("export const queue");
  expect(JSON.stringify([box.calls("ann"), box.calls("bob")])).not.toContain(baseline);

  await call("verdict", { id: "last", text: "SQLite it is.", sided_with: ["ann"] });
  expect(box.audit()).toMatchObject({
    baseline: { text: baseline, sha256: createHash("sha256").update(baseline).digest("hex") },
    verdict: { text: "SQLite it is.", sided_with: ["ann"] },
  });

  const next = await call("follow_up", { id: data.id, question: "And at scale?", rounds: 1 });
  expect(box.audit(next.data.id)).toMatchObject({ status: "complete", follows: data.id, planned_rounds: 1 });
  expect(box.calls("ann").at(-1).prompt).toMatch(/Which store\?[\s\S]*Use Postgres/);
});

test("a run outlasts wait_s, a cancelled call and the server itself", async () => {
  const box = sandbox();
  const gate = join(box.root, "gate");
  box.table({ ann: { gate }, bob: { gate } });
  const first = await connect(box);
  const { data } = await first.call("consult", { question, wait_s: 0 });
  expect(data).toMatchObject({ status: "running", next: expect.stringContaining("superbrain_wait") });
  expect((await first.call("wait", { id: data.id, wait_s: 0.2 })).data.status).toBe("running");
  const stop = new AbortController();
  const abandoned = first.call("wait", { id: data.id }, { signal: stop.signal, onprogress: () => stop.abort() });
  await expect(abandoned).rejects.toThrow(/abort/i);
  process.kill(first.pid, "SIGKILL");

  box.write(gate, "");
  const second = await connect(box);
  expect((await second.call("wait", { id: data.id })).data.status).toBe("complete");
});

test("a run that the CLI started can be cancelled, and resumed with only the missing calls", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: { hang: true } });
  const { stdout: id } = await box.run(["consult", question, "--detach", "--rounds", "1"]);
  await expect
    .poll(() => box.journal().some(({ type }) => type === "call_finished") && box.calls("bob").length)
    .toBe(1);
  const { call } = await connect(box);
  expect(await call("cancel", { id })).toMatchObject({ data: { id, status: "failed" }, isError: false });
  expect(box.survivors()).toEqual([]);

  box.script("bob", {});
  expect((await call("resume", { id })).data.status).toBe("complete");
  expect((await call("resume", { id })).data.status).toBe("complete");
  expect([box.calls("ann").length, box.calls("bob").length]).toEqual([1, 2]);
});

test("a partial table is said to be one", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: {}, cy: { stdout: "", stderr: "disk on fire", exit: 1 } });
  const { data } = await (await connect(box)).call("consult", { question, rounds: 1 });
  expect(data).toMatchObject({ status: "partial", next: expect.stringContaining("which seats failed") });
  expect(data.digest).toContain("disk on fire");
});

test("long answers come in bounded pages that add up to the whole", async () => {
  const box = sandbox();
  const long = `start${"😀".repeat(30_000)}end`;
  box.table({ ann: { text: long }, bob: {} });
  const { call } = await connect(box);
  expect((await call("consult", { question, rounds: 1 })).data.digest.length).toBeLessThanOrEqual(24_000);
  const pages = [];
  for (let offset = 0; offset !== undefined; ) {
    const { data } = await call("show", { id: "last", seat: "ann", offset });
    pages.push(data.answers);
    offset = data.next_offset;
  }
  expect(pages.map((page) => page.length <= 24_000 && page.isWellFormed())).toEqual([true, true, true]);
  expect(pages.join("")).toContain(long);
});

test("history finds the CLI's runs, by page and by word", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: {} });
  const { call } = await connect(box);
  expect(await call("history")).toMatchObject({ data: { runs: [] }, text: "No run matches." });
  for (const asked of ["Which queue?", "Which cache?"]) await box.run(["consult", asked, "--rounds", "1"]);
  const first = await call("history", { limit: 1 });
  expect(first.data.runs).toMatchObject([{ kind: "consultation" }]);
  const second = await call("history", { before: first.data.next });
  expect([...first.data.runs, ...second.data.runs].map(({ id }) => id)).toEqual(box.runIds().reverse());
  expect((await call("history", { words: "queue" })).text).toMatch(/^\S+ complete: Which queue\?$/);
});

test("doctor names a missing seat", async () => {
  const box = sandbox();
  box.config([box.seat("ann"), box.seat("bob", {}, { executable: "no-such-cli" })]);
  const { data, text } = await (await connect(box)).call("doctor");
  expect(data).toMatchObject({ ok: false, seats: [{ usable: true }, { id: "bob", usable: false }] });
  expect(text).toContain("no-such-cli");
});
