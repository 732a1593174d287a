import { readErrorMessage } from "../base/errors.js";
import type { Host } from "../base/host.js";
import type { Audit } from "../runs/audit.js";
import type { RunHeader, Stop } from "../runs/header.js";
import type { RunEvent } from "../runs/journal.js";
import type { Plan } from "../table/plan.js";
import { type Protocol, type ProtocolOptions, runProtocol } from "../table/run.js";
import { readCitedFile } from "../table/workspace.js";
import { warnOfLateChair } from "./images.js";
import { buildConsultationStages, type Consultation } from "./stages.js";
import { prepareSeats } from "./table-seats.js";

async function prepareChecks({
  question,
  request,
  attachments = [],
  images,
  workspace,
}: RunHeader): Promise<Consultation["check"]> {
  const checkOutput =
    request?.output_schema && (await import("../table/output-schema.js")).compileOutputSchema(request.output_schema);
  const citations =
    attachments.length > 0 || workspace !== undefined ? await import("../table/citations.js") : undefined;
  return (text) => {
    const flags = citations?.checkCitations(
      text,
      (path) => (workspace === undefined ? undefined : readCitedFile(workspace, path)),
      attachments,
      `${question}\n${request?.context ?? ""}`,
      { hasImages: images !== undefined },
    );
    return { citation_flags: flags?.length ? flags : undefined, ...checkOutput?.(text) };
  };
}

/** Only a tie loads the index, and no fault there may cost the consultation: the tie then stands. */
async function breakTie(audit: Audit, stopped: Stop | undefined, host: Host): Promise<RunEvent[]> {
  const isTied = audit.tally.some(({ leader, counts }) => leader === null && Object.keys(counts).length > 1);
  if (!isTied || audit.scripted || stopped?.reason === "signal" || stopped?.reason === "cancelled") return [];
  try {
    const weights = await (await import("../history/tie-break.js")).loadWeights(audit, host);
    return weights ? [{ type: "weights", weights }] : [];
  } catch (error) {
    return [
      { type: "warning", message: `The track record could not be read to break the tie: ${readErrorMessage(error)}` },
    ];
  }
}

/** Starts or resumes the planned consultation. */
export async function runConsultation(plan: Plan, host: Host, options: ProtocolOptions = {}): Promise<Audit> {
  const { header } = plan;
  const { seats, chair } = await prepareSeats(plan, host);
  const protocol: Protocol = {
    seats,
    stages: buildConsultationStages({ header, seats, chair, check: await prepareChecks(header) }),
    conclude: (record, stopped) => breakTie(record, stopped, host),
  };
  const warnings = [...(plan.warnings ?? []), ...warnOfLateChair(header, chair)];
  return runProtocol({ ...plan, warnings }, protocol, host, options);
}
