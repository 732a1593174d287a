import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { suggestion } from "../base/nearest.js";
import { createMasker } from "../privacy/secrets.js";
import type { Audit } from "../runs/audit.js";
import type { Verdict } from "../runs/header.js";
import { maskedCopy } from "../runs/journal-masking.js";
import type { RunTarget } from "../runs/last-run.js";
import { reopenRun } from "../runs/reopen-run.js";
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

/** Returns the right answer in the spelling that the tally uses. */
export const VERDICT_TARGET: RunTarget = {
  noun: "consultation",
  hint: 'Start one with: superbrain consult "your question"',
  kinds: ["consultation"],
};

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
  const { folder, audit } = findRun(reference, host);
  const verdict: Verdict = {
    text: given.text?.trim() || undefined,
    answer: given.answer === undefined ? undefined : checkAnswer(given.answer, audit.request?.choices),
    sided_with: given.sided_with?.length
      ? [...new Set(given.sided_with.map((name) => resolveSeat(audit, name)))]
      : undefined,
  };
  if (Object.values(verdict).every((value) => value === undefined)) {
    throw new UsageError(
      "bad_usage",
      "The verdict is empty.",
      `Give your decision, --answer or --sided-with, as in: superbrain verdict ${audit.id} "We keep the monolith."`,
    );
  }
  const writer = reopenRun(folder);
  if (writer.audit().status === "running") writer.append({ type: "run_finished", stopped: audit.stopped });
  writer.append({ type: "verdict", verdict: maskedCopy(verdict, createMasker(host.env)) });
  const updated = await writer.close();
  if (writer.storageFault)
    throw new UsageError(
      "storage",
      `The verdict could not be saved: ${writer.storageFault}`,
      "Free some space, and record it again.",
    );
  return updated;
}

export function resolveSeatOrChair(audit: Audit, name: string | undefined): string | undefined {
  return name === undefined || name === audit.chair?.id ? name : resolveSeat(audit, name);
}
