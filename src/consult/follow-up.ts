import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { chooseLabelWord } from "../base/peer-labels.js";
import { documentOf } from "../config/check.js";
import { findConfig, readConfig } from "../config/config.js";
import { checkRequest } from "../config/request.js";
import { listRunIds } from "../runs/run-id.js";
import type { StoredRun } from "../runs/run-reader.js";
import { findRun } from "../runs/stored-run.js";
import { enclose } from "../table/enclosure.js";
import { PeerView } from "../table/peer-view.js";
import type { Plan } from "../table/plan.js";
import { subjectMatter } from "../table/request-text.js";
import { namesOf } from "../table/seating.js";
import { refuseEarlierBaseline } from "./baseline.js";
import { type ConsultOptions, planWithConfig } from "./plan.js";
import { refuseUnlessContinuable } from "./resume.js";

/** The run and those that it follows, as far as they are still stored. */
function lineOf(run: StoredRun, host: Host): StoredRun[] {
  const { follows } = run.header;
  return [
    run,
    ...(follows !== undefined && listRunIds(host).includes(follows) ? lineOf(findRun(follows, host), host) : []),
  ];
}

/**
 * A new consultation of the same table. It carries the earlier context, constraints, material, question and final
 * answers, and never the baseline, the verdict or the chair's synthesis.
 */
export async function planFollowUp(reference: string, options: ConsultOptions, host: Host): Promise<Plan> {
  const run = findRun(reference, host);
  refuseUnlessContinuable(run);
  const { header, audit } = run;
  const config = readConfig(options.config === undefined ? header.config_path : findConfig(options.config, host), host);

  const named = audit.seats.map((seat) => ({
    id: seat.id,
    names: namesOf({ ...config.seats.find(({ id }) => id === seat.id), ...seat }),
  }));
  // The earlier answers get labels of their own, since the new round 2 gives "Peer A" a new meaning.
  const labelWord = chooseLabelWord(subjectMatter(header), ["Consultant", "Adviser"]);
  const { answers } = new PeerView(header, named, audit).finalAnswers(labelWord);
  if (answers.length === 0) {
    throw new UsageError(
      "refused",
      `No seat answered in run ${header.id}, so there is nothing to follow up.`,
      `Finish it first: superbrain resume ${header.id}`,
    );
  }
  const choices = header.request?.choices
    ?.map((choice, index) => `${String.fromCharCode(65 + index)}. ${choice}`)
    .join("\n");
  const earlier = [header.earlier, `Question: ${header.question}`, choices, "Final answers:", enclose(answers).text]
    .filter(Boolean)
    .join("\n\n");

  const asked = checkRequest(documentOf(options.request, "The request", "bad_request"));
  const { context, constraints, language } = header.request ?? {};
  const inherited = {
    request: {
      constraints,
      language,
      ...asked,
      context: [context, asked.context].filter(Boolean).join("\n\n") || undefined,
    },
    seats: options.seats?.length ? options.seats : header.seat_specs,
    workspace: options.workspace ?? header.workspace,
    overrides: { max_request_chars: header.overrides?.max_request_chars, ...options.overrides },
  };
  const plan = await planWithConfig({ ...options, ...inherited }, config, host, {
    attachments: header.attachments,
    earlier,
    follows: header.id,
  });
  for (const before of lineOf(run, host)) refuseEarlierBaseline(plan.header.attachments ?? [], before);
  return plan;
}
