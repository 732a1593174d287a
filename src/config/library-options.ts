import * as z from "zod";
import type { Host } from "../base/host.js";
import type { Seat } from "../seats/seat.js";
import { checked, wrapValue } from "./check.js";
import { seatFromEntry } from "./seats.js";

export const surroundings = {
  cwd: z.string().min(1).optional(),
  env: z.custom((value) => typeof value === "object").optional(),
};
export const seatChoiceSchema = z.union([z.string(), z.record(z.string(), z.unknown())]);
export const runControls = {
  signal: z.custom((value) => value instanceof AbortSignal, "give an AbortSignal").optional(),
  metadata: z.record(z.string(), z.json().optional()).optional(),
};

export function checkFields(fields: Record<string, z.ZodType>, value: unknown, name: string): void {
  checked(z.strictObject(fields), wrapValue(value, name, "bad_usage"));
}

export function seatFromObject(fields: Record<string, unknown>, host: Host): Seat {
  return seatFromEntry(fields, wrapValue(fields, "The seat", "bad_config"), [], host.cwd, host);
}
