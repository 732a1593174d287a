import { readdirSync, readFileSync } from "node:fs";
import * as z from "zod";
import { packagePath } from "../base/package.js";

export const DEFAULT_SEATS = ["claude", "codex", "kimi", "qoderclicn"];

export const fieldsSchema = z.record(z.string(), z.unknown());
/** A seat before it has been checked; a preset may leave a field, such as the model, to its user. */
export type SeatFields = z.infer<typeof fieldsSchema>;

/** The default table first. */
export function listPresetNames(): string[] {
  const names = readdirSync(packagePath("seats")).flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []);
  return [...new Set([...DEFAULT_SEATS, ...names.sort()])];
}

export function readPreset(name: string): SeatFields | undefined {
  if (!listPresetNames().includes(name)) return undefined;
  return fieldsSchema.parse(JSON.parse(readFileSync(packagePath("seats", `${name}.json`), "utf8")));
}

let releasedPresets: Record<string, SeatFields> | undefined;

/** What stands for a preset in a seat's hash, and never changes: its text in 0.1.0, or else only its name. */
export function readPresetForHash(name: string): SeatFields {
  releasedPresets ??= z
    .record(z.string(), fieldsSchema)
    .parse(JSON.parse(readFileSync(packagePath("seats", "hashed", "0.1.0.json"), "utf8")));
  return releasedPresets[name] ?? { id: name, label: name };
}
