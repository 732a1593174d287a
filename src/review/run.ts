import type { Host } from "../base/host.js";
import { prepareSeats } from "../consult/table-seats.js";
import type { Audit } from "../runs/audit.js";
import type { Plan } from "../table/plan.js";
import { type ProtocolOptions, runProtocol } from "../table/run.js";
import { readCitedFile } from "../table/workspace.js";
import { createLocator } from "./locate.js";
import { buildReviewStages } from "./stages.js";

/** Starts or resumes the planned review. */
export async function runReview(plan: Plan, host: Host, options: ProtocolOptions = {}): Promise<Audit> {
  const { header } = plan;
  const { attachments = [], workspace } = header;
  const { seats, chair } = await prepareSeats(plan, host);
  const locate = createLocator(attachments, (path) =>
    workspace === undefined ? undefined : readCitedFile(workspace, path),
  );
  return runProtocol(plan, { seats, stages: buildReviewStages({ header, seats, chair, locate }) }, host, options);
}
