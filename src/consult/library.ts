import * as z from "zod";
import type { Host } from "../base/host.js";
import type { Running } from "../base/running.js";
import { startRunning } from "../base/running.js";
import { wrapValue } from "../config/check.js";
import { checkFields } from "../config/library-options.js";
import { checkRequest } from "../config/request.js";
import type { Request } from "../config/request-schema.js";
import type { Audit } from "../runs/audit.js";
import type { JournalEntry } from "../runs/journal.js";
import type { Plan } from "../table/plan.js";
import type { ConsultOptions } from "./library-options.js";
import { type ConsultInput, planWithConfig } from "./plan.js";
import { runConsultation } from "./run.js";
import { resolveTable, sharedFields } from "./table-library.js";

const fields: Record<keyof ConsultOptions, z.ZodType> = {
  ...sharedFields,
  diff: z.union([z.string(), z.literal(true)]).optional(),
};

async function planChosenFollowUp(reference: string, input: ConsultInput, host: Host): Promise<Plan> {
  const [{ chooseRun }, { planFollowUp }, { CONTINUABLE_TARGET }] = await Promise.all([
    import("../runs/last-run.js"),
    import("./follow-up.js"),
    import("./resume.js"),
  ]);
  return planFollowUp(chooseRun(reference, CONTINUABLE_TARGET, host).id, input, host);
}

/** With `follows`, it is a follow-up of that run. */
export function startConsultation(
  asked: string | Request,
  options: ConsultOptions,
  host: Host,
  follows?: { id: string },
): Running<JournalEntry, Audit> {
  return startRunning(async (onEntry) => {
    checkFields(fields, options, "The consultation's options");
    if (follows) checkFields({ id: z.string().min(1) }, follows, "The follow-up");
    const { signal, diff, staged, paths, exclude } = options;
    const document = wrapValue(typeof asked === "string" ? { question: asked } : asked, "The request", "bad_request");
    const request = checkRequest(document, { staged, paths, exclude });
    const { table, config } = resolveTable(options, host);
    const input = { ...table, diff, request };
    const plan =
      follows === undefined
        ? await planWithConfig(input, config, host)
        : await planChosenFollowUp(follows.id, { ...input, config: options.config }, host);
    return runConsultation(plan, host, { signal, onEntry });
  });
}
