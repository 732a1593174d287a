import stringWidth from "string-width";
import type { Accuracy, Score } from "../history/score.js";
import { type Column, renderColumns } from "./columns.js";

export const UNKNOWN = "-";
const PIPE_COLUMNS = 80;

export function percent(rate: number | null): string {
  if (rate === null) return UNKNOWN;
  // One failure in a thousand must not read as none.
  return `${rate > 0 && rate < 1 ? Math.min(99, Math.max(1, Math.round(rate * 100))) : rate * 100}%`;
}

function accuracyCell(accuracy: Accuracy | undefined): string {
  if (!accuracy?.interval) return UNKNOWN;
  const [low, high] = accuracy.interval.map((bound) => Math.round(bound * 100));
  return `${accuracy.right}/${accuracy.graded} ${percent(accuracy.rate)} (${low}-${high})`;
}

/** Columns of accuracy by round, and of what round 2 changed, for the rounds that `table` has. */
export function scoreColumns(table: Score): Column<Score>[][] {
  const byRound = table.rounds.map(
    ({ round }): Column<Score> => ({
      heading: `Round ${round}`,
      cell: (score) => accuracyCell(score.rounds.find((entry) => entry.round === round)),
    }),
  );
  if (byRound.length < 2) return [byRound];
  return [
    byRound,
    [
      { heading: "Right to wrong", align: "right", cell: (score) => String(score.right_to_wrong) },
      { heading: "Wrong to right", align: "right", cell: (score) => String(score.wrong_to_right) },
    ],
  ];
}

/** Groups of figures side by side, or one under another if that is too wide. A column with no figure is left out. */
export function renderFigures<Row>(rows: readonly Row[], names: Column<Row>[], groups: Column<Row>[][]): string {
  const isKnown = ({ cell }: Column<Row>): boolean => rows.some((row) => ![UNKNOWN, ""].includes(cell(row)));
  const renderScoreTable = (figures: Column<Row>[]): string[] =>
    figures.some(isKnown) ? [renderColumns(rows, [...names, ...figures].filter(isKnown))] : [];
  const [whole = ""] = renderScoreTable(groups.flat());
  const fits = whole.split("\n").every((line) => stringWidth(line) <= (process.stdout.columns || PIPE_COLUMNS));
  return fits ? whole : groups.flatMap(renderScoreTable).join("\n");
}

export const SCORE_KEY = "Right answers, with 95% intervals. The table's answer is its tally's leader.\n";
