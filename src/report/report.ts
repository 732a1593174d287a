import { counted, printable } from "../base/text.js";
import type { Audit } from "../runs/audit.js";
import type { JournalEntry } from "../runs/journal.js";
import { renderDigest } from "./digest.js";
import { materialNotes } from "./outcome.js";
import { renderAnswers, renderEverything } from "./transcript.js";

export interface Selection {
  seat?: string | undefined;
  round?: number | undefined;
}

export interface SentPrompt {
  seat: string;
  round: number;
  chair?: true | undefined;
  prompt: string;
}

/** The bounded Markdown summary that every face shows by default. */
export function digestOf(audit: Audit): string {
  return renderDigest(audit);
}

/** Lines that say what was masked or left out of a request. */
export function materialNotesOf(facts: Pick<Audit, "masked" | "skipped" | "notes">): string[] {
  return materialNotes(facts);
}

/** Whole answers: all of the run, or those of one seat or round. */
export function transcriptOf(audit: Audit, { seat, round }: Selection = {}): string {
  if (seat === undefined && round === undefined) return renderEverything(audit);
  const seats = [...audit.seats, ...(audit.chair ? [audit.chair] : [])];
  return renderAnswers(
    audit,
    seats.filter(({ id }) => seat === undefined || id === seat),
    round,
  );
}

export function promptsOf(entries: readonly JournalEntry[], selection: Selection = {}): SentPrompt[] {
  return entries
    .filter((entry) => entry.type === "call_started")
    .filter(({ seat, round }) => seat === (selection.seat ?? seat) && round === (selection.round ?? round))
    .map(({ seat, round, chair, prompt }) => ({ seat, round, chair, prompt }));
}

export function renderPrompts(prompts: readonly SentPrompt[]): string {
  const parts = prompts.map(
    ({ seat, round, chair, prompt }) =>
      `===== To ${seat}, ${chair ? "as chair" : `round ${round}`} (${counted(prompt.length, "character")}) =====\n${prompt}\n`,
  );
  return printable(parts.join("\n") || "No prompt was sent.\n");
}
