import { expect, test } from "vitest";
import {
  consult,
  followUp,
  listRuns,
  postReview,
  readRun,
  renderDigest,
  renderReview,
  resume,
  review,
} from "../../dist/index.js";
import { eventsOf, rig } from "../agent/rig.js";
import { createRepository, SUM } from "../review/repository.js";

async function openTable(respond) {
  const { box, seat, service } = await rig(respond);
  box.config([seat({ id: "one", model: "first" }), seat({ id: "two", model: "second" })]);
  return { box, service, here: { cwd: box.project, env: box.env } };
}

test("a consultation is resumed, followed up, found by its metadata and rendered", async () => {
  const { box, service, here } = await openTable(({ model }) => (model === "first" ? "Tea is warm." : { status: 400 }));
  const metadata = { ticket: { id: "SHOP-41", owners: ["marmot"] } };
  const { id, status } = await consult("What to drink?", { ...here, rounds: 1, metadata });
  expect(status).toBe("failed");

  service.respond = () => "Tea, then.";
  const resuming = resume("last", here);
  const calls = (await eventsOf(resuming)).filter(({ type }) => type === "call_started");
  expect(calls.map(({ seat }) => seat)).toEqual(["one", "two", "two"]);
  const audit = await resuming;
  expect(audit).toMatchObject({ id, status: "complete" });
  expect([await eventsOf(resume(id, here)), service.requests.length]).toEqual([[], 3]);
  expect(renderDigest(audit).trimEnd()).toBe((await box.run(["show", id])).stdout);
  expect(renderDigest(audit, { full: true })).toContain("> Tea is warm.");

  const next = await followUp("last", "And at night?", { ...here, rounds: 1 });
  expect(next).toMatchObject({ follows: id, status: "complete" });
  expect(service.requests.at(-1).raw).toMatch(/What to drink.*Tea is warm/);
  const find = async (query) => (await listRuns({ ...here, ...query })).runs.map((run) => run.id);
  expect([await find({}), await find({ words: "shop-41 marmot" })]).toEqual([[next.id, id], [id]]);
});

test("readRun gives a run as it stands, or follows it to its end", async () => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = () => resolve("Yes.");
  });
  const { box, service, here } = await openTable(() => held);
  const running = consult("Well?", { ...here, rounds: 1 });
  await expect.poll(() => service.requests.length).toBe(2);

  const reading = readRun("last", here);
  const seen = await eventsOf(reading);
  expect((await reading).status).toBe("running");
  expect((await readRun("last", { ...here, follow: true, signal: AbortSignal.abort() })).status).toBe("running");
  const tail = readRun("last", { ...here, follow: true, after: seen.at(-1).seq });
  release();
  const rest = await eventsOf(tail);
  expect([(await tail).status, (await running).status]).toEqual(["complete", "complete"]);
  expect([...seen, ...rest].map(({ seq }) => seq)).toEqual(box.journal().map(({ seq }) => seq));
});

test("a review is rendered for other programs, and posted only if it is of a pull request", async () => {
  const box = createRepository();
  box.table({ ann: { findings: [SUM] }, bob: { findings: [] } });
  const audit = await review({ cwd: box.project, env: box.env, rounds: 1 });
  expect(renderReview(audit)).toContain("reduce has no initial value");
  expect(JSON.parse(renderReview(audit, "sarif")).runs[0].results).toHaveLength(1);
  expect(() => renderReview(audit, "html")).toThrow("The format");
  await expect(postReview(audit, { env: box.env })).rejects.toThrow("not of a pull request");
});

test.each([
  ["a follow-up of nothing", (here) => followUp(undefined, "Why?", here), "bad_usage"],
  ["a misspelt option", (here) => readRun("last", { ...here, tail: true }), "bad_usage"],
  ["a misspelt filter", (here) => listRuns({ ...here, knd: "review" }), "bad_usage"],
  ["no run to resume", (here) => resume("last", here), "not_found"],
  ["a record that was not awaited", async () => renderDigest(Promise.resolve()), "bad_usage"],
])("%s is a UsageError", async (_, call, code) => {
  const { here } = await openTable(() => "");
  await expect(call(here)).rejects.toMatchObject({ code });
});
