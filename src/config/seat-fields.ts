// Checks and combines the fields of a seat, however the user wrote it.
import * as z from "zod";
import { suggestion } from "../base/nearest.js";
import { expandGroups, parseGroupName } from "../seats/launch/template.js";
import { fieldsSchema, listPresetNames, readPreset, readPresetForHash, type SeatFields } from "../seats/presets.js";
import type { CliSeat } from "../seats/schemas/cli.js";
import { seatCommon } from "../seats/schemas/common.js";
import { HASHED_FIELDS, isCliSeat, type Seat, seatSchemas } from "../seats/seat.js";
import { findVendor } from "../seats/vendors/registry.js";
import { checked, type Document, type FieldPath, refusal } from "./check.js";

export const kindSchema = z.object({
  kind: z.enum(["cli", "thread", "super-agents", "api"]).default("cli"),
  extends: z.string().optional(),
});

const namesSchema = z.object({ label: seatCommon.label, aliases: seatCommon.aliases });
function checkGroupNames(seat: CliSeat, document: Document, path: FieldPath): void {
  if (!seat.arg_groups) return;
  const { workspace, large_prompt, variants = [] } = seat;
  const routes = [seat, workspace, workspace?.large_prompt, large_prompt, ...variants];
  const args = routes.flatMap((route) => [route?.args ?? [], ...(route?.optional_args ?? [])].flat());
  const unknown = expandGroups(args, seat.arg_groups).map(parseGroupName).find(Boolean);
  if (unknown === undefined) return;
  const hint = suggestion(unknown, Object.keys(seat.arg_groups));
  throw refusal(document, [...path, "arg_groups"], `has no group for {@${unknown}}, or nests it in another`, hint);
}

export function checkSeat(fields: SeatFields, document: Document, path: FieldPath): Seat {
  const { kind } = checked(kindSchema, document, fields, path);
  const seat = checked(seatSchemas[kind], document, fields, path);
  if (!isCliSeat(seat)) return seat;
  checkGroupNames(seat, document, path);
  const args = expandGroups(seat.args, seat.arg_groups);
  const uses = (placeholder: string): boolean => args.some((arg) => arg.includes(placeholder));
  if (seat.prompt_transport === "stdin" && uses("{prompt}")) {
    throw refusal(
      document,
      [...path, "args"],
      "holds {prompt}, but the prompt goes to stdin",
      'Remove it, or set prompt_transport to "argv".',
    );
  }
  if (seat.model === undefined && uses("{model}")) {
    throw refusal(document, [...path, "model"], "is missing", "Add it, or take {model} out of args.");
  }
  // 0.1.0 had no such field, and a copy of one of its presets has only its id to name the vendor.
  return seat.vendor === undefined && findVendor(seat.id) ? { ...seat, vendor: seat.id } : seat;
}

/** `env`, `files`, `arg_groups` and `aliases` add to the base's; any other field replaces it. */
export function extend(base: SeatFields, changes: SeatFields): SeatFields {
  const fields = { ...base, ...changes };
  for (const key of ["env", "files", "arg_groups"]) {
    const [inherited, own] = [base[key], changes[key]].map((value) => fieldsSchema.safeParse(value).data);
    if (inherited && own) fields[key] = { ...inherited, ...own };
  }
  if (changes.label === undefined && (changes.id ?? base.id) !== base.id)
    fields.label = `${base.label} (${changes.model ?? changes.id})`.slice(0, 80);
  const aliases = changes.aliases ?? [];
  if (Array.isArray(aliases)) fields.aliases = [...new Set([base.id, base.label, base.aliases ?? [], aliases].flat())];
  return fields;
}

/** As the schema trims them, so that the hash is the one that 0.1.0 made. */
export function trimNames(fields: SeatFields): SeatFields {
  return { ...fields, ...namesSchema.safeParse(fields, { jitless: true }).data };
}

/** What a name stands for: the first of these seats with that id, or else a preset. */
export function findBase(
  name: string,
  configured: readonly Seat[],
): { fields: SeatFields; hashed: SeatFields } | undefined {
  const own = configured.find((seat) => seat.id === name);
  if (own) return { fields: own, hashed: own[HASHED_FIELDS] ?? own };
  const preset = readPreset(name);
  return preset && { fields: preset, hashed: readPresetForHash(name) };
}

export function listSeatNames(configured: readonly Seat[]): string[] {
  return [...new Set([...configured.map((seat) => seat.id), ...listPresetNames()])];
}
