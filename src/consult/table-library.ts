// The options that the library's consult() and review() share.

import * as z from "zod";
import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { type Config, loadConfig } from "../config/config.js";
import { runControls, seatChoiceSchema, seatFromObject, surroundings } from "../config/library-options.js";
import { requestSchema } from "../config/request-schema.js";
import { roundsSchema } from "../config/schema.js";
import type { SeatChoice } from "../seats/agent.js";
import { effortSchema, secondsSchema } from "../seats/schemas/common.js";
import type { Seat } from "../seats/seat.js";
import type { SharedOptions } from "./library-options.js";
import type { TableOptions } from "./table-plan.js";

const count = z.int().positive();

export const sharedFields: Record<keyof SharedOptions, z.ZodType> = {
  seats: z.array(seatChoiceSchema).min(1).optional(),
  chair: seatChoiceSchema.optional(),
  config: z.string().optional(),
  table: z.string().optional(),
  effort: effortSchema.optional(),
  rounds: roundsSchema.optional(),
  blind: z.boolean().optional(),
  seed: z.string().optional(),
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
      max_cost_usd: z.number().positive(),
    })
    .partial()
    .optional(),
  ...runControls,
  ...surroundings,
};

/** A seat given as an object joins the configured ones, and is then chosen by its id like any other. */
export function resolveTable(options: SharedOptions, host: Host): { table: TableOptions; config: Config } {
  const {
    seats,
    chair,
    limits: overrides,
    table,
    effort,
    rounds,
    blind,
    seed,
    workspace,
    baseline,
    metadata,
  } = options;
  const inline: Seat[] = [];
  const nameSeat = (choice: SeatChoice): string => {
    if (typeof choice === "string") return choice;
    const seat = seatFromObject(choice, host);
    if (inline.some(({ id }) => id === seat.id)) {
      throw new UsageError("bad_config", `Two seats have the id "${seat.id}".`, "Give each seat its own id.");
    }
    inline.push(seat);
    return seat.id;
  };
  const config = loadConfig(options.config, host);
  const chosen = { seats: seats?.map(nameSeat), chair: chair === undefined ? undefined : nameSeat(chair) };
  return {
    table: {
      ...chosen,
      inlineSeats: inline,
      table,
      effort,
      overrides,
      rounds,
      blind,
      seed,
      workspace,
      baseline,
      metadata,
    },
    config,
  };
}
