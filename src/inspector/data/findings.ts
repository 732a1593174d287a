// The page takes its conclusions from the digest, word for word, so that it cannot disagree with the terminal.

import { headline, materialNotes, notes, warnings } from "../../report/outcome.js";
import { changes, dissent, positions, ranking } from "../../report/views.js";
import type { Attempt, Audit } from "../../runs/audit.js";
import { type StanceLabel, withoutStanceLines } from "../../table/stance.js";

/** A line of the digest. Only its lead was ever markup; the rest may be a model's words. */
export interface Finding {
  lead: string | undefined;
  text: string;
}

export interface Findings {
  headline: string;
  notes: Finding[];
  positions: Finding[];
  dissent: Finding[];
  changes: Finding[];
  ranking: Finding[];
  warnings: Finding[];
  material: string[];
}

/** The page has a place of its own for each of these. */
const SHOWN_ELSEWHERE = ["Question:", "Follows:", "Still running."];

function findingOf(line: string): Finding {
  const [, lead, text = ""] = /^(?:- )?(?:\*\*(.+?)\*\*)?(.*)$/s.exec(line) ?? [];
  return { lead, text };
}

function linesOf(sections: string[]): Finding[] {
  return sections.flatMap((section) => section.split("\n").slice(2).map(findingOf));
}

export function findingsOf(audit: Audit): Findings {
  // While seats are still answering, part of a result would read as the whole.
  const concluded = audit.kind === "consultation" && audit.status !== "running";
  return {
    headline: headline(audit).replace(`# ${audit.status}: `, ""),
    notes: notes(audit)
      .map(findingOf)
      .filter(({ lead = "" }) => !SHOWN_ELSEWHERE.includes(lead)),
    positions: concluded ? linesOf(positions(audit)) : [],
    dissent: concluded ? linesOf(dissent(audit)) : [],
    changes: concluded ? linesOf(changes(audit)) : [],
    ranking: concluded ? linesOf(ranking(audit)) : [],
    warnings: linesOf(warnings(audit)),
    material: materialNotes(audit),
  };
}

/** An answer without the labelled lines that were read from it. A line that could not be read stays. */
export function proseOf({ text = "", position, answer, confidence, changed, ranking }: Attempt): string {
  const read: [StanceLabel, unknown][] = [
    ["POSITION", position],
    ["ANSWER", answer],
    ["CONFIDENCE", confidence],
    ["CHANGED", changed],
    ["RANKING", ranking],
  ];
  const labels = read.flatMap(([label, value]) => (value === undefined ? [] : label));
  return withoutStanceLines(text, labels).trim();
}
