import { UsageError } from "../../base/errors.js";
import { OPTIONS, wordHint } from "../../base/hint.js";
import type { GitSource } from "./change.js";

/** A change as a request asks for it. */
export interface ChangeSelection {
  /** True for the working changes, or a revision or range. */
  diff?: string | true | undefined;
  staged?: boolean | undefined;
}

export function isRange(revision: string): boolean {
  return revision.endsWith("^!") || revision.includes("..");
}

export function chooseChangeSource({ diff, staged }: ChangeSelection): GitSource | undefined {
  const against = diff === true ? undefined : diff;
  if (against !== undefined && isRange(against)) {
    if (!staged) return { kind: "range", range: against };
    throw new UsageError(
      "bad_usage",
      `A range such as ${against} has nothing staged.`,
      wordHint`Leave out ${OPTIONS.staged}, or the range.`,
    );
  }
  if (staged) return { kind: "staged", against };
  return diff === undefined ? undefined : { kind: "working", against };
}
