import * as z from "zod";
import { USAGE_ERROR_CODES, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { formatJsonLine } from "../base/json-lines.js";
import { limitsSchema } from "../config/schema.js";
import { startInBackground } from "../process/background.js";
import { imageFactsSchema, runHeaderSchema } from "../runs/header.js";
import { seatSchemas } from "../seats/seat.js";
import { sandboxAgainstBackground } from "../table/diagnosis.js";
import type { Plan } from "../table/plan.js";

const seatSchema = z.union([seatSchemas.cli, seatSchemas.thread, seatSchemas["super-agents"], seatSchemas.api]);

const planSchema = z.object({
  header: runHeaderSchema,
  seats: z.array(seatSchema),
  chair: seatSchema.optional(),
  limits: limitsSchema,
  baseline: z.object({ text: z.string(), path: z.string().optional() }).optional(),
  images: z.array(imageFactsSchema.omit({ sent_to: true, not_sent_to: true }).extend({ data: z.string() })).optional(),
  warnings: z.array(z.string()).optional(),
  resume: z.boolean().optional(),
});

/** The one line that a background run prints: that it is on record, or why it is not. */
const replySchema = z.object({
  error: z
    .object({
      code: z.enum(USAGE_ERROR_CODES),
      message: z.string(),
      hints: z.object({ shell: z.string(), mcp: z.string() }),
    })
    .optional(),
});

export function readPlan(json: string): Plan {
  return planSchema.parse(JSON.parse(json));
}

export function replyLine(error?: UsageError): string {
  return formatJsonLine({ error: error && { code: error.code, message: error.message, hints: error.hints } });
}

/** Hands the plan to a process that outlives this one, and resolves with the run's id once it can be waited for. */
export async function detachRun(plan: Plan, host: Host): Promise<string> {
  const line = await startInBackground("internal-run", JSON.stringify(plan), host);
  const error = line === undefined ? undefined : replySchema.parse(JSON.parse(line)).error;
  const sandbox = line === undefined || error?.code === "storage" ? sandboxAgainstBackground(host) : undefined;
  if (sandbox) throw new UsageError("refused", sandbox.message, sandbox.hint);
  if (line === undefined)
    throw new UsageError("unsupported", "The background process did not start.", "Run it without --detach.");
  if (error) throw new UsageError(error.code, error.message, error.hints);
  return plan.header.id;
}
