import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CallResult } from "../../src/runs/call.js";
import { nameCall } from "../../src/runs/call-name.js";
import type { RunHeader, Verdict } from "../../src/runs/header.js";
import type { JournalEntry, RunEvent } from "../../src/runs/journal.js";
import { newRunId } from "../../src/runs/run-id.js";

export interface RunSketch extends Partial<Omit<RunHeader, "seats">> {
  at?: Date;
  /** Each seat's calls, round by round. A string is a successful call with that short answer. */
  seats?: Record<string, (string | Partial<CallResult>)[]>;
  verdict?: Verdict;
  /** Leaves the journal as a killed process would. */
  unfinished?: boolean;
}

let written = 0;

export function daysAgo(days: number): Date {
  return new Date(Date.now() - days * 86_400_000);
}

export function failure(code: NonNullable<CallResult["error"]>["code"]): Partial<CallResult> {
  return { ok: false, error: { code, message: "It failed.", hint: "Try again." } };
}

/** Later calls make later runs. */
export function journalOf(sketch: RunSketch): { id: string; entries: JournalEntry[] } {
  const {
    at = new Date(Date.UTC(2024, 0, 1, 12, 0, written++)),
    seats = { ann: ["1"], bob: ["1"] },
    verdict,
    unfinished,
    ...facts
  } = sketch;
  const run: RunHeader = {
    id: newRunId(at),
    kind: "consultation",
    question: "Which one?",
    quorum: 2,
    planned_rounds: Math.max(...Object.values(seats).map((calls) => calls.length)),
    request: { short_answer: true },
    seats: Object.keys(seats).map((id) => ({ id, label: id.toUpperCase(), kind: "cli" })),
    ...facts,
  };
  const calls = Object.entries(seats).flatMap(([seat, results]) =>
    results.flatMap((given, index): RunEvent[] => {
      const result = typeof given === "string" ? { answer: given, text: `ANSWER: ${given}` } : given;
      const name = nameCall(index === 0 ? "answer" : "revise", index + 1, seat);
      return [
        { type: "call_started", ...name, prompt: run.question },
        { type: "call_finished", ...name, result: { ok: true, duration_ms: 1000, ...result } },
      ];
    }),
  );
  const events: RunEvent[] = [{ type: "run_started", version: 2, run }, ...calls];
  if (!unfinished) events.push({ type: "run_finished" });
  if (verdict) events.push({ type: "verdict", verdict });
  return { id: run.id, entries: events.map((event, index) => ({ seq: index + 1, at: at.toISOString(), ...event })) };
}

/** Puts a run in a state folder without holding a consultation. */
export function storeRun(state: string, sketch: RunSketch = {}): string {
  const { id, entries } = journalOf(sketch);
  mkdirSync(join(state, "runs", id), { recursive: true });
  writeFileSync(join(state, "runs", id, "events.jsonl"), entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  return id;
}
