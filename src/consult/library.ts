import * as z from "zod";
import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import type { Running } from "../base/running.js";
import { startRunning } from "../base/running.js";
import { documentOf } from "../config/check.js";
import { loadConfig } from "../config/config.js";
import { checkFields, runControls, seatChoiceSchema, seatFromObject, surroundings } from "../config/library-options.js";
import { checkRequest } from "../config/request.js";
import { type Request, requestSchema } from "../config/request-schema.js";
import type { Audit } from "../runs/audit.js";
import type { JournalEntry } from "../runs/journal.js";
import type { SeatChoice } from "../seats/agent.js";
import { secondsSchema } from "../seats/schemas/common.js";
import type { Seat } from "../seats/seat.js";
import type { ConsultOptions } from "./library-options.js";
import { planWithConfig } from "./plan.js";
import { runConsultation } from "./run.js";

const count = z.int().positive();

const fields: Record<keyof ConsultOptions, z.ZodType> = {
  seats: z.array(seatChoiceSchema).min(1).optional(),
  chair: seatChoiceSchema.optional(),
  config: z.string().optional(),
  rounds: z.literal([1, 2]).optional(),
  blind: z.boolean().optional(),
  seed: z.string().optional(),
  diff: z.union([z.string(), z.literal(true)]).optional(),
  ...requestSchema.pick({ staged: true, paths: true, exclude: true }).shape,
  workspace: z.string().optional(),
  baseline: z.union([z.strictObject({ path: z.string() }), z.strictObject({ text: z.string() })]).optional(),
  limits: z
    .strictObject({
      timeout_s: secondsSchema,
      total_timeout_s: secondsSchema,
      grace_s: secondsSchema.or(z.literal(0)),
      max_output_bytes: count,
      max_request_chars: count,
    })
    .partial()
    .optional(),
  ...runControls,
  ...surroundings,
};

export function startConsultation(
  asked: string | Request,
  options: ConsultOptions,
  host: Host,
): Running<JournalEntry, Audit> {
  return startRunning(async (onEntry) => {
    checkFields(fields, options, "The consultation's options");
    const { seats, chair, limits: overrides, signal, cwd, env, staged, paths, exclude, ...rest } = options;
    const document = documentOf(typeof asked === "string" ? { question: asked } : asked, "The request", "bad_request");
    const request = checkRequest(document, { staged, paths, exclude });
    // A seat given as an object joins the configured ones, and is then chosen by its id like any other.
    const inline: Seat[] = [];
    const specOf = (choice: SeatChoice): string => {
      if (typeof choice === "string") return choice;
      const seat = seatFromObject(choice, host);
      if (inline.some(({ id }) => id === seat.id)) {
        throw new UsageError("bad_config", `Two seats have the id "${seat.id}".`, "Give each seat its own id.");
      }
      inline.push(seat);
      return seat.id;
    };
    const config = loadConfig(options.config, host);
    const chosen = { seats: seats?.map(specOf), chair: chair === undefined ? undefined : specOf(chair) };
    if (inline.length > 0) chosen.seats ??= config.seats.map(({ id }) => id);
    const plan = await planWithConfig(
      { ...rest, ...chosen, overrides, request },
      { ...config, seats: [...inline, ...config.seats] },
      host,
    );
    return runConsultation(plan, host, { signal, onEntry });
  });
}
