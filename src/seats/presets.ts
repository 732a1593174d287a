import { readdirSync, readFileSync } from "node:fs";
import * as z from "zod";
import { packagePath } from "../base/package.js";

export const DEFAULT_SEATS = ["claude", "codex", "kimi", "qoderclicn"];

export const fieldsSchema = z.record(z.string(), z.unknown());
/** A seat before it has been checked; a preset may leave a field, such as the model, to its user. */
export type SeatFields = z.infer<typeof fieldsSchema>;

/** The default table first. */
export function presetNames(): string[] {
  const names = readdirSync(packagePath("seats")).flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []);
  return [...new Set([...DEFAULT_SEATS, ...names.sort()])];
}

export function presetFields(name: string): SeatFields | undefined {
  if (!presetNames().includes(name)) return undefined;
  return fieldsSchema.parse(JSON.parse(readFileSync(packagePath("seats", `${name}.json`), "utf8")));
}
