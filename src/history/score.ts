import type { Grades } from "./index/scorecard.js";

export interface Accuracy {
  right: number;
  graded: number;
  /** From 0 to 1; null while nothing is graded. */
  rate: number | null;
  /** The 95% Wilson interval, which stays honest for few answers and at 0% or 100%. */
  interval: [number, number] | null;
}

export interface Score {
  /** Of the last answer given in each run. */
  accuracy: Accuracy;
  rounds: (Accuracy & { round: number })[];
  /** What round 2 did, in the `revised` runs that have an answer in both rounds. */
  revised: number;
  right_to_wrong: number;
  wrong_to_right: number;
}

const Z_95 = 1.96;

export function rounded(value: number): number {
  return Number(value.toFixed(4));
}

export function measureAccuracy(marks: readonly (boolean | null | undefined)[]): Accuracy {
  const graded = marks.filter((mark) => typeof mark === "boolean").length;
  const right = marks.filter(Boolean).length;
  if (graded === 0) return { right, graded, rate: null, interval: null };
  const weight = graded + Z_95 ** 2;
  const centre = (right + Z_95 ** 2 / 2) / weight;
  const margin = (Z_95 * Math.sqrt((right * (graded - right)) / graded + Z_95 ** 2 / 4)) / weight;
  return {
    right,
    graded,
    rate: rounded(right / graded),
    interval: [rounded(Math.max(0, centre - margin)), rounded(centre + margin)],
  };
}

/** `runs` holds one seat's grades, or the table's, for each run. */
export function scoreRuns(runs: readonly (Grades | undefined)[]): Score {
  const graded = runs.filter((grades) => grades !== undefined);
  const revised = graded.filter(([first, second]) => typeof first === "boolean" && typeof second === "boolean");
  return {
    accuracy: measureAccuracy(graded.map((grades) => grades.findLast((grade) => grade !== null))),
    rounds: [1, 2]
      .filter((round) => graded.some((grades) => grades.length >= round))
      .map((round) => ({ round, ...measureAccuracy(graded.map((grades) => grades[round - 1])) })),
    revised: revised.length,
    right_to_wrong: revised.filter(([first, second]) => first && !second).length,
    wrong_to_right: revised.filter(([first, second]) => !first && second).length,
  };
}
