import { listFinalCalls } from "../runs/answers.js";
import type { Audit } from "../runs/audit.js";
import { CHAIR_STAGE } from "../runs/call-name.js";
import { isCurrent } from "../runs/calls.js";
import { findPartCall, hasQuorum, listIdsToExamine, listParts, listReviewers } from "../runs/findings/progress.js";
import { listReports } from "../runs/findings/reports.js";
import type { RunHeader } from "../runs/header.js";
import { createRedactor } from "../table/findings-text.js";
import { orderClaims } from "../table/order.js";
import type { Stage, TableSeat } from "../table/stage.js";
import type { Locator } from "./locate.js";
import { mergeReports } from "./merge.js";
import {
  buildChairPrompt,
  buildExaminePrompt,
  buildFindPrompt,
  buildSharedOpening,
  type ShownFinding,
} from "./prompts.js";
import { readFindings } from "./read-findings.js";
import { readVerdicts } from "./read-verdicts.js";

/** A title seldom ends in a full stop, and would run into its reason. */
function joinSentences(title: string, why: string | undefined): string {
  return why ? `${title}${/[.!?:。！？：]$/.test(title) ? "" : "."} ${why}` : title;
}

export interface Review {
  header: RunHeader;
  seats: TableSeat[];
  chair?: TableSeat | undefined;
  locate: Locator;
}

function findStage({ header, seats, locate }: Review): Stage {
  const parts = listParts(header);
  return {
    name: "find",
    round: 1,
    share: header.planned_rounds > 1 ? 0.5 : undefined,
    calls: () =>
      parts.flatMap((part) =>
        seats.map((seat) => ({
          seat,
          part,
          compose: () => ({
            prompt: buildFindPrompt(header, part),
            shared: header.planned_rounds > 1 ? buildSharedOpening(header, part) : undefined,
          }),
          read: (text) => readFindings(text, locate),
        })),
      ),
    enough: (record) => parts.every((part) => hasQuorum(record, part)),
    // The parts that have a quorum are still worth examining.
    canGoOn: () => true,
    conclude(record) {
      const groups = record.finding_groups?.filter(({ unmerged }) => !unmerged);
      return [{ type: "findings_merged", groups: mergeReports(listReports(record, header), groups) }];
    },
  };
}

function showFindings(review: Review, record: Audit, ids: readonly string[]): ShownFinding[] {
  const sources = listReports(record, review.header);
  const redact = createRedactor(review.header, review.seats);
  const groups = (record.finding_groups ?? []).filter(({ id }) => ids.includes(id));
  return groups.map(({ id, reports }) => {
    const members = sources.filter(({ key }) => reports.includes(key));
    const raised = members.filter(({ seat }) => seat);
    // A finding that was raised again is judged as today's, with no hint that it is old.
    const shown = raised.length > 0 ? raised : members;
    const wordings = shown.map(({ seat = "", report }) => redact(joinSentences(report.title, report.why), seat));
    const best = shown.find(({ report }) => report.line !== undefined && !report.quote_missing) ?? shown[0];
    return { id, place: best?.report ?? {}, wordings: [...new Set(wordings)].sort(), isEarlier: raised.length === 0 };
  });
}

function examineStage(review: Review): Stage {
  const { header, seats } = review;
  const listWork = (record: Audit): { part: number; ids: string[] }[] =>
    listParts(header)
      .map((part) => ({ part, ids: listIdsToExamine(record, record.finding_groups ?? [], part) }))
      .filter(({ ids }) => ids.length > 0);
  return {
    name: "examine",
    round: 2,
    calls: (record) =>
      listWork(record).flatMap(({ part, ids }) => {
        const findings = showFindings(review, record, ids);
        const reviewers = listReviewers(record, part).map(({ id }) => id);
        const examiners = seats.filter(({ id }) => reviewers.includes(id));
        return examiners.map((seat, index) => ({
          seat,
          part,
          reads: ids,
          compose: () => ({
            prompt: buildExaminePrompt(header, part, orderClaims(findings, header.seed ?? "", index, examiners.length)),
            shared: buildSharedOpening(header, part),
          }),
          read: (text) => readVerdicts(text, ids),
        }));
      }),
    enough: (record) =>
      listWork(record).every(
        ({ part, ids }) =>
          record.seats.filter((seat) => isCurrent(findPartCall(seat, 2, part), ids)).length >= record.quorum,
      ),
  };
}

function chairStage(review: Review, chair: TableSeat): Stage {
  const { header } = review;
  return {
    name: CHAIR_STAGE,
    round: header.planned_rounds + 1,
    calls(record) {
      const compose = (): { prompt: string } => ({
        prompt: buildChairPrompt(header, record, createRedactor(review.header, review.seats)),
      });
      const isWhole = listParts(header).every((part) => hasQuorum(record, part));
      return isWhole ? [{ seat: chair, reads: listFinalCalls(record), compose }] : [];
    },
    // There is one call, so none to give up.
    enough: () => false,
  };
}

/** Each seat reviews each part alone, then examines everything that was found in it. A chair may sum up. */
export function buildReviewStages(review: Review): Stage[] {
  const { chair } = review;
  return [findStage(review), examineStage(review), ...(chair ? [chairStage(review, chair)] : [])];
}
