import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../src/config/schema.js";
import { createMasker } from "../../src/privacy/secrets.js";
import { listCalls } from "../../src/runs/calls.js";
import { foldJournal } from "../../src/runs/fold.js";
import { failed, seatError } from "../../src/seats/seat-error.js";
import { CALLS_AT_ONCE, runStages } from "../../src/table/engine.js";

const PARTS = [1, 2, 3, 4, 5];

/** A protocol of its own: every seat drafts each part, then one seat sums up the drafts. */
function rig({ remembers = false } = {}) {
  const state = { refuses: (_prompt) => false, asked: [], open: 0, mostOpen: 0 };
  const seats = ["ann", "bob"].map((id) => {
    async function* turn(prompt) {
      state.asked.push(prompt);
      if (id === "ann") state.mostOpen = Math.max(state.mostOpen, ++state.open);
      await sleep(1);
      if (id === "ann") state.open--;
      yield state.refuses(prompt) ? failed("network", "Down.") : { type: "completed", text: `Done: ${prompt}` };
    }
    return { id, label: id, kind: "cli", backend: { remembers, open: () => ({ turn, close: async () => {} }) } };
  });
  const entries = [];
  const append = (event) => entries.push({ seq: entries.length + 1, at: new Date().toISOString(), ...event });
  append({ type: "run_started", version: 2, run: { id: "run", kind: "agent", quorum: 2, planned_rounds: 1, seats } });
  const audit = () => foldJournal(entries);
  const drafted = (record) => listCalls(record).filter(({ stage, ok }) => stage === "draft" && ok);
  const stages = [
    {
      name: "draft",
      round: 1,
      calls: () =>
        seats.flatMap((seat) =>
          PARTS.map((part) => ({ seat, part, compose: () => ({ prompt: `${seat.id} ${part}` }) })),
        ),
      enough: (record) => drafted(record).length >= 9,
    },
    {
      name: "sum",
      round: 2,
      calls: (record) => [
        { seat: seats[0], reads: drafted(record).map(({ id }) => id), compose: () => ({ prompt: "sum" }) },
      ],
      enough: () => false,
    },
  ];
  const table = {
    limits: DEFAULT_LIMITS,
    signal: new AbortController().signal,
    mask: createMasker({}),
    append,
    audit,
    saveRaw() {},
  };
  async function run() {
    state.asked = [];
    await runStages(stages, table);
    return state.asked;
  }
  return { state, stages, audit, run };
}

test("a seat makes several calls in a stage, a few at a time, and none counts as a retry", async () => {
  const { state, audit, run } = rig();
  await run();
  expect(audit().seats[1].rounds.map(({ id, attempts }) => [id, attempts])).toEqual(
    PARTS.map((part) => [`draft/bob/${part}`, undefined]),
  );
  expect(state.mostOpen).toBe(CALLS_AT_ONCE);
});

test("a seat that is one conversation makes one call at a time", async () => {
  const { state, run } = rig({ remembers: true });
  expect(await run()).toHaveLength(11);
  expect(state.mostOpen).toBe(1);
});

test("a second run makes only the missing call, and the derived call whose input that changed", async () => {
  const { state, audit, run } = rig();
  state.refuses = (prompt) => prompt === "bob 4";
  expect(await run()).toContain("sum");
  expect(await run()).toEqual(["bob 4"]);
  state.refuses = () => false;
  expect(await run()).toEqual(["bob 4", "sum"]);
  expect(await run()).toEqual([]);
  expect(audit().seats[0].rounds.at(-1)).toMatchObject({ id: "sum/ann", attempts: [{ text: "Done: sum" }] });
});

test("a stage without enough answers ends the run", async () => {
  const { state, run } = rig();
  state.refuses = (prompt) => prompt.endsWith("4");
  expect(await run()).not.toContain("sum");
});

test("an answer that cannot be read fails its call, and its text is kept", async () => {
  const { stages, audit, run } = rig();
  const { calls } = stages[1];
  stages[1].calls = (record) =>
    calls(record).map((spec) => ({ ...spec, read: () => ({ error: seatError("unparseable", "No list.") }) }));
  await run();
  expect(audit().seats[0].rounds.at(-1)).toMatchObject({ ok: false, partial_text: "Done: sum" });
});
