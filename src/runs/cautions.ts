import { listed } from "../base/text.js";
import type { Audit } from "./audit.js";
import type { RunHeader } from "./header.js";
import { keepsFirstAnswer } from "./short-reply.js";
import { answerKey } from "./tally.js";

function warnOfSharedModels({ seats }: Audit, { same_default_model: groups = [] }: RunHeader): string[] {
  // The key is a model's name, or else the group of seats that share an unnamed default.
  const labelsByModel = new Map<string | string[], string[]>();
  for (const seat of seats.filter(({ rounds }) => rounds.some((round) => round.ok))) {
    const name = seat.rounds.findLast((round) => round.model)?.model ?? seat.model;
    const model = name?.toLowerCase().replace(/^.*\//, "") ?? groups.find((ids) => ids.includes(seat.id));
    if (model) labelsByModel.set(model, [...(labelsByModel.get(model) ?? []), seat.label]);
  }
  return [...labelsByModel]
    .filter(([, labels]) => labels.length > 1)
    .map(([model, labels]) => {
      const name = typeof model === "string" ? model : "their vendor's default";
      return `${listed(labels)} are the same model (${name}), so their agreement means less.`;
    });
}

function warnOfKeptAnswers({ seats }: Audit): string[] {
  return seats
    .filter(keepsFirstAnswer)
    .map(({ label }) => `${label} gave no view in round 2, so its first answer stands.`);
}

function warnOfLateAgreement({ seats }: Audit): string[] {
  const distinct = (answers: (string | undefined)[]): number =>
    new Set(answers.flatMap((answer) => (answer ? [answerKey(answer)] : []))).size;
  // A dissenter that failed or abstained in round 2 has not come round.
  const [first, last] = [
    seats.map(({ rounds }) => rounds[0]?.answer),
    seats.map(({ rounds }) => rounds[1]?.answer ?? rounds[0]?.answer),
  ];
  if (distinct(first) < 2 || distinct(last) > 1) return [];
  return [
    "Agreement came only after round 2. Models drift to the majority, so check the reasons given for each change.",
  ];
}

function warnOfUnreadAnswers({ seats }: Audit): string[] {
  return seats.flatMap((author) => {
    if (!author.rounds[0]?.ok) return [];
    const unaware = seats.filter(
      ({ id, rounds }) =>
        id !== author.id && rounds[1]?.ok && rounds[1].peers?.every((peer) => peer.seat !== author.id),
    );
    if (unaware.length === 0) return [];
    return [
      `${author.label} answered only on resume. ${listed(unaware.map(({ label }) => label))} had finished, and did not read it, as no finished seat is asked again.`,
    ];
  });
}

/** Reasons to trust a result less than its counts suggest. */
export function listCautions(audit: Audit, header: RunHeader): string[] {
  return audit.kind === "consultation"
    ? [
        ...warnOfSharedModels(audit, header),
        ...warnOfKeptAnswers(audit),
        ...warnOfLateAgreement(audit),
        ...warnOfUnreadAnswers(audit),
      ]
    : [];
}
