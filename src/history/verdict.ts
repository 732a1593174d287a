import { UsageError } from "../base/errors.js";
import { STEPS, wordHint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import { suggestion } from "../base/nearest.js";
import { createMasker } from "../privacy/secrets.js";
import { amendRun } from "../runs/amend-run.js";
import type { Audit } from "../runs/audit.js";
import type { Verdict } from "../runs/header.js";
import { maskedCopy } from "../runs/journal-masking.js";
import type { RunTarget } from "../runs/last-run.js";
import { findRun } from "../runs/stored-run.js";
import { matchChoice } from "../table/stance.js";

function resolveSeat(audit: Audit, name: string): string {
  const seat = audit.seats.find(({ id, label }) =>
    [id, label].some((known) => known.toLowerCase() === name.toLowerCase()),
  );
  if (seat) return seat.id;
  throw new UsageError(
    "not_found",
    `Run ${audit.id} has no seat "${name}".`,
    suggestion(
      name,
      audit.seats.map(({ id }) => id),
    ),
  );
}

export const VERDICT_TARGET: RunTarget = {
  noun: "consultation or review",
  hint: wordHint`Start one with: ${STEPS.consult}`,
  kinds: ["consultation", "review"],
};

/** Returns the right answer in the spelling that the tally uses. */
export function checkAnswer(answer: string, choices: readonly string[] | undefined): string {
  const match = choices ? matchChoice(answer, choices) : answer.trim();
  if (match) return match;
  throw new UsageError(
    "bad_usage",
    `"${answer}" is not a possible answer.`,
    choices ? `Use one of the choices, or its letter: ${choices.join(", ")}.` : "Give some text.",
  );
}

/** Records the caller's decision. A later verdict replaces it in the record; the journal keeps both. */
export async function recordVerdict(reference: string, given: Verdict, host: Host): Promise<Audit> {
  const run = findRun(reference, host);
  const { audit } = run;
  const verdict: Verdict = {
    text: given.text?.trim() || undefined,
    answer: given.answer === undefined ? undefined : checkAnswer(given.answer, audit.request?.choices),
    sided_with: given.sided_with?.length
      ? [...new Set(given.sided_with.map((name) => resolveSeat(audit, name)))]
      : undefined,
  };
  if (Object.values(verdict).every((value) => value === undefined)) {
    throw new UsageError("bad_usage", "The verdict is empty.", {
      shell: `Give your decision, --answer or --sided-with, as in: superbrain verdict ${audit.id} "We keep the monolith."`,
      mcp: "Give text, answer or sided_with.",
    });
  }
  return amendRun(run, { type: "verdict", verdict: maskedCopy(verdict, createMasker(host.env)) });
}

export function resolveSeatOrChair(audit: Audit, name: string | undefined): string | undefined {
  return name === undefined || name === audit.chair?.id ? name : resolveSeat(audit, name);
}
