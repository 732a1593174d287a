import { resolve } from "node:path";
import * as z from "zod";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { suggestion } from "../base/nearest.js";
import { fieldsSchema, type SeatFields } from "../seats/presets.js";
import { cliSeatSchema } from "../seats/schemas/cli.js";
import { HASHED_FIELDS, type Seat } from "../seats/seat.js";
import { checked, type Document, type FieldPath, refusal, wrapValue } from "./check.js";
import { checkSeat, extend, findBase, kindSchema, listSeatNames, trimNames } from "./seat-fields.js";
import { parseSeatSpec } from "./seat-spec.js";

const { executable, args, arg_groups, env } = cliSeatSchema.shape;
const pathsSchema = z.object({ executable, args, arg_groups, env }).partial();

/** `NAME[:MODEL][:EFFORT]`, where the name is a configured seat's id or a preset. It can never name a program. */
export function seatFromSpec(spec: string, configured: readonly Seat[] = []): Seat {
  if (!spec.trim()) throw new UsageError("bad_usage", "A seat's name is empty.", "superbrain seats lists the presets.");
  return parseSeatSpec(spec, configured, wrapValue(spec, `Seat "${spec}"`, "bad_usage"), []);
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
  const { executable, args, arg_groups, env } = pathsSchema.safeParse(fields, { jitless: true }).data ?? {};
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

/** One entry of a `seats` list. It may name or extend a preset, or one of `configured`. */
export function seatFromEntry(
  entry: unknown,
  document: Document,
  path: FieldPath,
  configFolder: string,
  host: Host,
  configured: readonly Seat[] = [],
): Seat {
  if (typeof entry === "string") return parseSeatSpec(entry, configured, document, path);
  const { extends: _, ...own } = checked(fieldsSchema, document, entry, path);
  const name = checked(kindSchema, document, entry, path).extends;
  const base = name === undefined ? undefined : findBase(name, configured);
  if (name !== undefined && !base) {
    const problem = `names "${name}", which is no preset${configured.length > 0 ? " or configured seat" : ""}`;
    const hint = name.includes(":")
      ? 'Give the model and the effort as fields of their own, such as "model": "opus".'
      : suggestion(name, listSeatNames(configured));
    throw refusal(document, [...path, "extends"], problem, hint);
  }
  const written = resolvePaths(own, configFolder, host);
  const seat = checkSeat(base ? extend(base.fields, written) : written, document, path);
  return { ...seat, [HASHED_FIELDS]: trimNames(base ? extend(base.hashed, written) : written) };
}
