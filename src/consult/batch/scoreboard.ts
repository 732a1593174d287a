import { buildScorecard, type Scorecard } from "../../history/index/scorecard.js";
import { type Score, scoreRuns } from "../../history/score.js";
import type { Audit, Status } from "../../runs/audit.js";
import { type LineResult, wasInterrupted } from "./run.js";

export type Ending = Exclude<Status, "running"> | "unfinished";

export function classifyEnding(result: LineResult): Ending {
  if ("error" in result) return "failed";
  const { audit } = result;
  return audit.status === "running" || (wasInterrupted(audit) && audit.status !== "complete")
    ? "unfinished"
    : audit.status;
}

/** Adds up a batch as its lines end, without keeping their answers. */
export class Scoreboard {
  /** A line counts as unfinished until it ends. */
  readonly endings: Record<Ending, number>;
  /** Lines that an earlier run of the file had done. */
  skipped = 0;
  private readonly labels = new Map<string, string>();
  private readonly cards: Scorecard[] = [];

  constructor(readonly total: number) {
    this.endings = { complete: 0, partial: 0, failed: 0, unfinished: total };
  }

  add(result: LineResult): void {
    const ending = classifyEnding(result);
    this.endings.unfinished--;
    this.endings[ending]++;
    if ("error" in result || ending === "unfinished") return;
    if (result.step === "skip") this.skipped++;
    this.score(result.audit);
  }

  /** Undefined when no line had an answer to check. */
  scores(): { seats: (Score & { label: string })[]; table: Score } | undefined {
    if (this.cards.length === 0) return undefined;
    const listGrades = (id: string): Scorecard["grades"][] =>
      this.cards.map((card) => card.seats.find((seat) => seat.id === id)?.grades);
    return {
      seats: [...this.labels].map(([id, label]) => ({ label, ...scoreRuns(listGrades(id)) })),
      table: scoreRuns(this.cards.map((card) => card.grades)),
    };
  }

  private score(audit: Audit): void {
    const card = buildScorecard(audit);
    if (card?.grades) this.cards.push(card);
    for (const { id, label } of audit.seats) this.labels.set(id, label);
  }
}
