import { resolve } from "node:path";
import * as z from "zod";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { suggestion } from "../base/nearest.js";
import { fieldsSchema, presetFields, presetNames, type SeatFields } from "../seats/presets.js";
import type { CliSeat } from "../seats/schemas/cli.js";
import { isCliSeat, type Seat, seatSchemas } from "../seats/seat.js";
import { checked, type Document, documentOf, type FieldPath, refusal } from "./check.js";

const kindSchema = z.object({
  kind: z.enum(["cli", "thread", "super-agents", "api"]).default("cli"),
  extends: z.string().optional(),
});

function checkedSeat(fields: SeatFields, document: Document, path: FieldPath): Seat {
  const { kind } = checked(kindSchema, document, fields, path);
  const seat = checked(seatSchemas[kind], document, fields, path);
  if (!isCliSeat(seat)) return seat;
  const uses = (placeholder: string): boolean => seat.args.some((arg) => arg.includes(placeholder));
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
  return seat;
}

/** `env`, `files` and `aliases` add to the base's; any other field replaces it. */
function extended(base: SeatFields, changes: SeatFields): SeatFields {
  const fields = { ...base, ...changes };
  for (const key of ["env", "files"]) {
    const [inherited, own] = [base[key], changes[key]].map((value) => fieldsSchema.safeParse(value).data);
    if (inherited && own) fields[key] = { ...inherited, ...own };
  }
  if (changes.label === undefined && (changes.id ?? base.id) !== base.id)
    fields.label = `${base.label} (${changes.model ?? changes.id})`.slice(0, 80);
  const aliases = changes.aliases ?? [];
  if (Array.isArray(aliases)) fields.aliases = [...new Set([base.id, base.label, base.aliases ?? [], aliases].flat())];
  return fields;
}

function takesModel(seat: Seat): boolean {
  return !isCliSeat(seat) || JSON.stringify([seat.args, seat.model_args, seat.env, seat.files]).includes("{model}");
}

function fromSpec(spec: string, configured: readonly Seat[], document: Document, path: FieldPath): Seat {
  const [name = "", ...rest] = spec.split(":");
  const base = configured.find((seat) => seat.id === name) ?? presetFields(name);
  if (!base) {
    const names = [...new Set([...configured.map((seat) => seat.id), ...presetNames()])];
    throw refusal(document, path, `names "${name}", which is no preset or configured seat`, suggestion(name, names));
  }
  if (rest.length === 0) {
    if (base.kind === "api" && base.model === undefined)
      throw refusal(document, path, "needs a model", `Write it as ${name}:MODEL`);
    return checkedSeat(base, document, path);
  }
  const model = rest.join(":");
  const id = `${name}-${model}`.replace(/[^\p{L}\p{N}._-]+/gu, "-").slice(0, 60);
  const seat = checkedSeat(extended(base, { id, model }), document, path);
  if (!takesModel(seat))
    throw refusal(
      document,
      path,
      `names a model, but ${name} has no way to pass one`,
      'Give the seat "model_args", such as ["--model", "{model}"].',
    );
  return seat;
}

/** `NAME[:MODEL]`, where the name is a configured seat's id or a preset. It can never name a program. */
export function seatFromSpec(spec: string, configured: readonly Seat[] = []): Seat {
  if (!spec.trim()) throw new UsageError("bad_usage", "A seat's name is empty.", "superbrain seats lists the presets.");
  return fromSpec(spec, configured, documentOf(spec, `Seat "${spec}"`, "bad_usage"), []);
}

/** Seats run in an empty folder, so a path must be made absolute while its meaning is still known. */
function withFullPaths(seat: CliSeat, configFolder: string, host: Host): CliSeat {
  const home = (text: string): string => (/^~[\\/]/.test(text) ? expandHome(text, host) : text);
  return {
    ...seat,
    executable: /[\\/]/.test(seat.executable) ? resolve(configFolder, home(seat.executable)) : seat.executable,
    args: seat.args.map(home),
    ...(seat.env && { env: Object.fromEntries(Object.entries(seat.env).map(([name, value]) => [name, home(value)])) }),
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
  const base = name === undefined ? undefined : presetFields(name);
  if (name !== undefined && !base) {
    throw refusal(
      document,
      [...path, "extends"],
      `names "${name}", which is no preset`,
      suggestion(name, presetNames()),
    );
  }
  const seat = checkedSeat(base ? extended(base, own) : own, document, path);
  return isCliSeat(seat) ? withFullPaths(seat, configFolder, host) : seat;
}
