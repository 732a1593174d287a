import fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../src/config/schema.js";
import { buildConsultationStages } from "../../src/consult/stages.js";
import { createMasker } from "../../src/privacy/secrets.js";
import { DIGEST_LIMIT, renderDigest } from "../../src/report/digest.js";
import { auditSchema } from "../../src/runs/audit.js";
import { foldJournal } from "../../src/runs/fold.js";
import { failed } from "../../src/seats/seat-error.js";
import { runStages } from "../../src/table/engine.js";
import { readingOrder } from "../../src/table/order.js";

const mask = createMasker({});

/** Holds a consultation whose seats reply with `replies[seat][round - 1]`, or fail where that is null. */
async function hold(replies, { quorum = 2, request = {}, header: more = {}, inspect = () => ({}) } = {}) {
  const seats = replies.map((_, index) => ({
    id: `s${index}`,
    label: `Seat ${index}`.padEnd(more.labelLength ?? 0, "x"),
    kind: "cli",
  }));
  const header = { id: "run", kind: "consultation", question: "Q", quorum, planned_rounds: 2, seats, request, ...more };
  const entries = [];
  const record = (event) =>
    entries.push({ seq: entries.length + 1, at: new Date(entries.length).toISOString(), ...event });
  const players = seats.map((seat, index) => {
    const pending = [...replies[index]];
    async function* turn() {
      const text = pending.shift();
      yield text === null ? failed("network", "Down. ".repeat(200)) : { type: "completed", text };
    }
    return { ...seat, names: [seat.id], backend: { remembers: false, open: () => ({ turn, close: async () => {} }) } };
  });
  record({ type: "run_started", version: 2, run: header });
  const audit = () => foldJournal(entries);
  const stopped = await runStages(buildConsultationStages({ header, seats: players, check: inspect }), {
    limits: DEFAULT_LIMITS,
    signal: new AbortController().signal,
    mask,
    append: record,
    audit,
    saveRaw() {},
  });
  record({ type: "run_finished", stopped });
  return { entries, audit: audit() };
}

const tableOf = (reply) => fc.array(fc.tuple(reply, reply), { minLength: 2, maxLength: 4 });

test("for any mix of outcomes the status follows the rule, and any prefix of the journal folds", async () => {
  const property = fc.asyncProperty(
    tableOf(fc.constantFrom("Yes.", "No.", null)),
    fc.integer({ min: 2, max: 4 }),
    async (replies, wanted) => {
      const quorum = Math.min(wanted, replies.length);
      const first = replies.filter(([one]) => one).length;
      const second = first < quorum ? 0 : replies.filter(([one, two]) => one && two).length;
      const { audit, entries } = await hold(replies, { quorum });
      expect(audit.status).toBe(second === replies.length ? "complete" : second >= quorum ? "partial" : "failed");
      expect(audit.seats.map(({ rounds }) => rounds.length)).toEqual(
        replies.map(([one]) => (one && first >= quorum ? 2 : 1)),
      );
      for (let length = 1; length < entries.length; length++) {
        expect(auditSchema.parse(foldJournal(entries.slice(0, length))).status).toBe("running");
        expect(renderDigest(foldJournal(entries.slice(0, length), { ownerAlive: false }))).toContain("died");
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("each answer takes each position equally often, whatever the seed", () => {
  const property = fc.property(fc.integer({ min: 2, max: 4 }), fc.string(), fc.boolean(), (count, seed, blind) => {
    const ids = ["a", "b", "c", "d"].slice(0, count);
    const orders = ids.map((reader) => readingOrder(ids, reader, seed, blind).map(({ seat }) => seat));
    for (const [index, order] of orders.entries())
      expect(order.toSorted()).toEqual(ids.filter((id) => blind || id !== ids[index]));
    for (const position of orders[0].keys()) expect(orders.map((order) => order[position]).sort()).toEqual(ids);
  });
  fc.assert(property, { seed: 2 });
});

test("the digest stays within its limit, however long everything is", async () => {
  const long = fc
    .tuple(fc.constantFrom("word ", "字", "\n", "😀", "a\n"), fc.constantFrom(1, 3000, 25_000), fc.nat(3))
    .map(([unit, count, n]) => {
      const line = "x".repeat(Math.min(count, 3000));
      return `Start ${unit.repeat(count)}\nPOSITION: ${line}\nANSWER: ${n}${line.slice(0, 90)}\nCHANGED: yes, because ${line}\nRANKING: Peer A > Peer B`;
    });
  const many = Array.from({ length: 50 }, (_, n) => `${n}`.repeat(500));
  const header = {
    labelLength: 80,
    question: "Q".repeat(40_000),
    skipped: many.map((path) => ({ path, reason: "is binary" })),
  };
  const inspect = () => ({ citation_flags: many.map((citation) => ({ citation, problem: citation })) });
  const property = fc.asyncProperty(tableOf(fc.option(long)), async (replies) => {
    const digest = renderDigest((await hold(replies, { request: { short_answer: true }, header, inspect })).audit);
    expect(digest.length).toBeLessThan(DIGEST_LIMIT);
    expect(digest.isWellFormed()).toBe(true);
  });
  await fc.assert(property, { seed: 3, numRuns: 25 });
});

test.each([
  [
    "an open question",
    {},
    [
      ["Yes.", "Yes."],
      ["Yes.", "Yes."],
    ],
    /not counted/,
  ],
  [
    "a tie",
    { choices: ["x", "y"] },
    [
      ["ANSWER: A", "ANSWER: A"],
      ["ANSWER: B", "ANSWER: B"],
    ],
    /A tie.*Seat 0\*\* holds x.*Seat 1\*\* holds y/s,
  ],
  [
    "an abstention",
    { choices: ["x", "y"] },
    [
      ["ANSWER: A", "ANSWER: A"],
      ["Unsure.", "Unsure."],
    ],
    /Seat 1 abstained.*Unknown: only 1 of 2/s,
  ],
  [
    "a dissenter whose revision failed",
    { choices: ["x", "y"] },
    [
      ["ANSWER: A", "ANSWER: A"],
      ["ANSWER: A", "ANSWER: A"],
      ["ANSWER: B", null],
    ],
    /Seat 2\*\* holds y/,
  ],
])("the digest invents no consensus from %s", async (_, request, replies, expected) => {
  const digest = renderDigest((await hold(replies, { request })).audit);
  expect(digest).toMatch(expected);
  expect(digest).not.toMatch(/None: all|Agreement came/);
});
