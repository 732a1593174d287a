import * as z from "zod";
import { EFFORTS } from "./efforts.js";

/** Timers overflow at about 24 days, and would then fire at once. */
const MAX_SECONDS = 1_000_000;
export const secondsSchema = z.number().positive().max(MAX_SECONDS);

/** Ids name files and columns, so they are kept to characters that are safe in both. */
const seatIdSchema = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u,
    'use up to 64 letters, digits, ".", "_" and "-", starting with a letter or digit',
  );

/** A model name becomes an argument, so it must never be able to pass for an option. */
export const modelNameSchema = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}._:/@+[\]-]{0,199}$/u,
    "use a model name such as gpt-5.5: no spaces, and no leading dash",
  );

export const effortSchema = z.enum(EFFORTS);
export type Effort = z.infer<typeof effortSchema>;

const dollars = z.number().nonnegative();

/** The fields that every kind of seat has. */
export const seatCommon = {
  id: seatIdSchema.describe("Names the seat in commands and records."),
  label: z
    .string()
    .trim()
    .max(80)
    .regex(/^\P{Cc}+$/u, "write a name on one line")
    .describe("Names the seat for people."),
  aliases: z.array(z.string().trim().min(1)).optional().describe("More names to redact from what peers read."),
  model: modelNameSchema.optional().describe("The model to ask for."),
  effort: effortSchema.optional().describe("How hard the model should reason."),
  instructions: z
    .string()
    .max(10_000)
    .optional()
    .describe("Added to each of this seat's prompts in a consultation or a review. No other seat sees it."),
  timeout_s: secondsSchema.optional().describe("This seat's limit for one call, in place of limits.seat_timeout_s."),
  price: z
    .strictObject({
      input: dollars,
      output: dollars,
      cached_input: dollars.optional().describe("For tokens read from the cache; by default as input."),
      cache_write: dollars.optional().describe("For tokens written to the cache; by default as input."),
    })
    .optional()
    .describe("US dollars for a million tokens. It replaces the list price, and a CLI's own figure."),
};
