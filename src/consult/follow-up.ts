import { UsageError } from "../base/errors.js";
import { STEPS, wordHint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import { chooseLabelWord } from "../base/peer-labels.js";
import { wrapValue } from "../config/check.js";
import { type Config, loadConfig, readConfig } from "../config/config.js";
import { checkRequest } from "../config/request.js";
import { DEFAULT_LIMITS } from "../config/schema.js";
import { findTable } from "../config/tables.js";
import { MAX_REQUEST_CHARS } from "../material/material.js";
import type { RunHeader } from "../runs/header.js";
import { listRunIds } from "../runs/run-id.js";
import type { StoredRun } from "../runs/run-reader.js";
import { findRun } from "../runs/stored-run.js";
import { enclose } from "../table/enclosure.js";
import { createRedactor, describeFindings } from "../table/findings-text.js";
import { PeerView } from "../table/peer-view.js";
import type { Plan } from "../table/plan.js";
import { subjectMatter } from "../table/request-text.js";
import { listSeatNames } from "../table/seating.js";
import { refuseEarlierBaseline } from "./baseline.js";
import { carryExchanges } from "./exchanges.js";
import { carryImages } from "./images.js";
import type { CarriedMaterial } from "./material.js";
import { type ConsultInput, planWithConfig } from "./plan.js";
import { refuseUnlessContinuable } from "./resume.js";
import { carryReviewedChange, measureLargestPart } from "./review-material.js";
import { describeChange, warnOfStaleMaterial, warnOfUncheckedMaterial } from "./stale-material.js";

/** The run and those that it follows, as far as they are still stored. */
function listFollowedRuns(run: StoredRun, host: Host): StoredRun[] {
  const { follows } = run.header;
  return [
    run,
    ...(follows !== undefined && listRunIds(host).includes(follows)
      ? listFollowedRuns(findRun(follows, host), host)
      : []),
  ];
}

/** A diff that is asked for again replaces all of the earlier one, so a file whose edit was undone goes too. */
function carryMaterial(header: RunHeader, refreshesDiff: boolean): CarriedMaterial {
  const isKept = ({ kind }: { kind: string }): boolean =>
    !refreshesDiff || !["diff", "commits", "guidelines"].includes(kind);
  return {
    attachments: header.attachments?.filter(isKept),
    skipped: refreshesDiff ? [] : header.skipped?.filter(({ code }) => code !== undefined),
    notes: header.notes,
    material_source: header.material_source,
  };
}

/** What was asked and what came of it, with names redacted. */
function describeExchange({ header, audit }: StoredRun, config: Config): string {
  const configured = [...(config.tables?.get(header.table ?? "")?.seats ?? []), ...config.seats];
  const named = audit.seats.map((seat) => ({
    id: seat.id,
    names: listSeatNames({ ...configured.find(({ id }) => id === seat.id), ...seat }),
  }));
  if (audit.findings && audit.seats.some(({ rounds }) => rounds.some(({ ok }) => ok))) {
    return `${header.question}\n\nFindings, and the reviewers' verdicts:\n\n${describeFindings(audit, createRedactor(header, named))}`;
  }
  // The earlier answers get labels of their own, since the new round 2 gives "Peer A" a new meaning.
  const labelWord = chooseLabelWord(subjectMatter(header), ["Consultant", "Adviser"]);
  const view = new PeerView(header, named, audit);
  const { peers, answers } = view.finalAnswers(labelWord);
  if (answers.length === 0) {
    throw new UsageError(
      "refused",
      `No seat answered in run ${header.id}, so there is nothing to follow up.`,
      wordHint`Finish it first: ${STEPS.resume(header.id)}`,
    );
  }
  const choices = header.request?.choices
    ?.map((choice, index) => `${String.fromCharCode(65 + index)}. ${choice}`)
    .join("\n");
  const points = view.describePoints(peers);
  const judged = points && `Points, and how they were judged:\n${points}`;
  return [`Question: ${header.question}`, choices, "Final answers:", enclose(answers).text, judged]
    .filter(Boolean)
    .join("\n\n");
}

function warnOfDroppedConstraints(earlier: RunHeader, next: RunHeader): string[] {
  const list = ({ request }: RunHeader): string[] => [request?.constraints ?? []].flat();
  const kept = list(next);
  return list(earlier).every((constraint) => kept.includes(constraint))
    ? []
    : [`The new constraints replace those of run ${earlier.id}. Repeat any that still hold.`];
}

/**
 * A new consultation of the same table. It carries the earlier context, constraints, material, question and final
 * answers, and never the baseline, the verdict or the chair's synthesis.
 */
export async function planFollowUp(reference: string, options: ConsultInput, host: Host): Promise<Plan> {
  const run = findRun(reference, host);
  refuseUnlessContinuable(run);
  const { header, audit } = run;
  const config = options.config === undefined ? readConfig(header.config_path, host) : loadConfig(options.config, host);

  const latest = describeExchange(run, config);
  const asked = checkRequest(wrapValue(options.request, "The request", "bad_request"));
  const { context, constraints, language } = header.request ?? {};
  const { limits } = findTable(config, options.table ?? header.table);
  const usualLimit = limits.max_request_chars ?? DEFAULT_LIMITS.max_request_chars;
  // A review's part may be several times the usual limit, and would leave no room for a file.
  const inheritedLimit = header.review
    ? Math.min(usualLimit + measureLargestPart(header), MAX_REQUEST_CHARS)
    : header.overrides?.max_request_chars;
  const inherited = {
    request: {
      constraints,
      language,
      ...asked,
      context: [context, asked.context].filter(Boolean).join("\n\n") || undefined,
    },
    // Another table is taken as it is, without the seats and the effort that were chosen for this one.
    ...(options.table === undefined && {
      table: header.table,
      seats: options.seats?.length ? options.seats : header.seat_specs,
      effort: options.effort ?? header.effort,
    }),
    workspace: options.workspace ?? header.workspace,
    overrides: { max_request_chars: inheritedLimit, ...options.overrides },
  };
  const limit = inherited.overrides.max_request_chars ?? usualLimit;
  const { skipped: droppedExchanges, ...exchanges } = carryExchanges(header, latest, limit);
  const earlierChange = header.material_source?.change;
  const refreshesDiff =
    earlierChange && describeChange(earlierChange) === describeChange({ ...asked, diff: options.diff });
  const asksForDiff = options.diff !== undefined || asked.staged;
  const material =
    header.review && !asksForDiff
      ? carryReviewedChange(header, audit)
      : carryMaterial(header, Boolean(refreshesDiff || header.review));
  const { images, lost } = carryImages(header, host);
  const carried = {
    ...material,
    skipped: [...lost, ...(material.skipped ?? [])],
    images,
    ...exchanges,
    follows: header.id,
  };

  const plan = await planWithConfig({ ...options, ...inherited }, config, host, carried);
  plan.header.skipped = [...droppedExchanges, ...(plan.header.skipped ?? [])];
  const check = { change: asksForDiff ? undefined : earlierChange, root: options.root };
  const stale = header.material_source
    ? await warnOfStaleMaterial(plan.header, check, host)
    : warnOfUncheckedMaterial(header, plan.header);
  plan.warnings = [...stale, ...warnOfDroppedConstraints(header, plan.header), ...(plan.warnings ?? [])];
  for (const before of listFollowedRuns(run, host)) refuseEarlierBaseline(plan.header.attachments ?? [], before);
  return plan;
}
