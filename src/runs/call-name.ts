import type { ReviewFacts } from "./findings/schema.js";

/** Names a call in every journal entry about it. */
export interface CallName {
  /** Unique in the run. An entry that starts a call with an id already used starts another attempt at it. */
  call: string;
  stage: string;
  seat: string;
  round: number;
  part?: number | undefined;
  /** The call belongs under the record's `chair`, and to no seat's rounds. */
  chair?: true | undefined;
}

export const ANSWER_STAGE = "answer";
export const REVISE_STAGE = "revise";
export const CHAIR_STAGE = "chair";

export function nameCall(stage: string, round: number, seat: string, part?: number): CallName {
  return {
    call: part === undefined ? `${stage}/${seat}` : `${stage}/${seat}/${part}`,
    stage,
    seat,
    round,
    ...(part !== undefined && { part }),
    ...(stage === CHAIR_STAGE && { chair: true }),
  };
}

export function hasParts(review: ReviewFacts | undefined): boolean {
  return (review?.parts.length ?? 0) > 1;
}

/** "round 1" or "chair", or "round 2, part 3" in a `review` that has several parts. */
export function describeCall(
  { stage, round, part }: Pick<CallName, "stage" | "round" | "part">,
  review?: ReviewFacts,
): string {
  if (stage === CHAIR_STAGE) return stage;
  return part === undefined || !hasParts(review) ? `round ${round}` : `round ${round}, part ${part}`;
}
