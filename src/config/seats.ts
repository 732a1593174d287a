import { resolve } from "node:path";
import * as z from "zod";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { suggestion } from "../base/nearest.js";
import { expandGroups, parseGroupName } from "../seats/launch/template.js";
import { fieldsSchema, listPresetNames, readPreset, readPresetForHash, type SeatFields } from "../seats/presets.js";
import { type CliSeat, cliSeatSchema } from "../seats/schemas/cli.js";
import { seatCommon } from "../seats/schemas/common.js";
import { HASHED_FIELDS, isCliSeat, type Seat, seatSchemas } from "../seats/seat.js";
import { findVendor } from "../seats/vendors/registry.js";
import { checked, type Document, documentOf, type FieldPath, refusal } from "./check.js";

const kindSchema = z.object({
  kind: z.enum(["cli", "thread", "super-agents", "api"]).default("cli"),
  extends: z.string().optional(),
});

const namesSchema = z.object({ label: seatCommon.label, aliases: seatCommon.aliases });
const { executable, args, arg_groups, env } = cliSeatSchema.shape;
const pathsSchema = z.object({ executable, args, arg_groups, env }).partial();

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

function checkSeat(fields: SeatFields, document: Document, path: FieldPath): Seat {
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
function extend(base: SeatFields, changes: SeatFields): SeatFields {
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
function trimNames(fields: SeatFields): SeatFields {
  return { ...fields, ...namesSchema.safeParse(fields).data };
}

function takesModel(seat: Seat): boolean {
  if (!isCliSeat(seat)) return true;
  return JSON.stringify([seat.args, seat.arg_groups, seat.model_args, seat.env, seat.files]).includes("{model}");
}

function fromSpec(spec: string, configured: readonly Seat[], document: Document, path: FieldPath): Seat {
  const [name = "", ...rest] = spec.split(":");
  const own = configured.find((seat) => seat.id === name);
  const base = own ?? readPreset(name);
  if (!base) {
    const names = [...new Set([...configured.map((seat) => seat.id), ...listPresetNames()])];
    throw refusal(document, path, `names "${name}", which is no preset or configured seat`, suggestion(name, names));
  }
  const hashed = own ? (own[HASHED_FIELDS] ?? own) : readPresetForHash(name);
  if (rest.length === 0) {
    if (base.kind === "api" && base.model === undefined)
      throw refusal(document, path, "needs a model", `Write it as ${name}:MODEL`);
    return { ...checkSeat(base, document, path), [HASHED_FIELDS]: hashed };
  }
  const model = rest.join(":");
  const id = `${name}-${model}`.replace(/[^\p{L}\p{N}._-]+/gu, "-").slice(0, 60);
  const seat = checkSeat(extend(base, { id, model }), document, path);
  if (!takesModel(seat))
    throw refusal(
      document,
      path,
      `names a model, but ${name} has no way to pass one`,
      'Give the seat "model_args", such as ["--model", "{model}"].',
    );
  return { ...seat, [HASHED_FIELDS]: trimNames(extend(hashed, { id, model })) };
}

/** `NAME[:MODEL]`, where the name is a configured seat's id or a preset. It can never name a program. */
export function seatFromSpec(spec: string, configured: readonly Seat[] = []): Seat {
  if (!spec.trim()) throw new UsageError("bad_usage", "A seat's name is empty.", "superbrain seats lists the presets.");
  return fromSpec(spec, configured, documentOf(spec, `Seat "${spec}"`, "bad_usage"), []);
}

/** A second seat of the same name, such as claude-2. */
export function numberSeat(seat: Seat, nth: number): Seat {
  const number = ({ id, label }: SeatFields) => ({ id: `${id}-${nth}`, label: `${label} ${nth}` });
  const hashed = seat[HASHED_FIELDS] ?? seat;
  return { ...seat, ...number(seat), [HASHED_FIELDS]: { ...hashed, ...number(hashed) } };
}

/** Seats run in an empty folder, so a path must be made absolute while its meaning is still known. */
function resolvePaths(fields: SeatFields, configFolder: string, host: Host): SeatFields {
  const home = (text: string): string => (/^~[\\/]/.test(text) ? expandHome(text, host) : text);
  const { executable, args, arg_groups, env } = pathsSchema.safeParse(fields).data ?? {};
  const mapValues = <Value>(record: Record<string, Value>, change: (value: Value) => Value) =>
    Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
  return {
    ...fields,
    ...(executable && /[\\/]/.test(executable) && { executable: resolve(configFolder, home(executable)) }),
    ...(args && { args: args.map(home) }),
    ...(arg_groups && { arg_groups: mapValues(arg_groups, (group) => group.map(home)) }),
    ...(env && { env: mapValues(env, home) }),
  };
}

/** One entry of a config's `seats`. */
export function seatFromEntry(
  entry: unknown,
  document: Document,
  path: FieldPath,
  configFolder: string,
  host: Host,
): Seat {
  if (typeof entry === "string") return fromSpec(entry, [], document, path);
  const { extends: _, ...own } = checked(fieldsSchema, document, entry, path);
  const name = checked(kindSchema, document, entry, path).extends;
  const base = name === undefined ? undefined : readPreset(name);
  if (name !== undefined && !base) {
    throw refusal(
      document,
      [...path, "extends"],
      `names "${name}", which is no preset`,
      suggestion(name, listPresetNames()),
    );
  }
  const written = resolvePaths(own, configFolder, host);
  const seat = checkSeat(base ? extend(base, written) : written, document, path);
  const hashed = name === undefined ? written : extend(readPresetForHash(name), written);
  return { ...seat, [HASHED_FIELDS]: trimNames(hashed) };
}
