import { dirname } from "node:path";
import type * as z from "zod";
import type { Host } from "../base/host.js";
import { counted } from "../base/text.js";
import { DEFAULT_SEATS } from "../seats/presets.js";
import type { Seat } from "../seats/seat.js";
import { checked, type Document, type FieldPath, refusal } from "./check.js";
import { fillEffort } from "./effort.js";
import { configSchema, DEFAULT_QUORUM, type Limits, MAX_SEATS, MIN_SEATS, type tableSchema } from "./schema.js";
import { seatFromEntry, seatFromSpec } from "./seats.js";

type TableFields = z.infer<typeof tableSchema>;

/** Who is asked and how: the config's own seats, or one of its named tables. */
export interface ConfiguredTable extends Pick<TableFields, "effort" | "rounds" | "blind"> {
  seats: Seat[];
  /** Nobody chose these seats: they are the default CLIs, installed or not. */
  hasDefaultSeats?: boolean | undefined;
  chair?: Seat | undefined;
  quorum: number;
  /** Those that the file sets. */
  limits: Partial<Limits>;
}

export interface Config extends ConfiguredTable {
  /** Absent for the built-in table. */
  path: string | undefined;
  tables?: ReadonlyMap<string, ConfiguredTable>;
  models: Record<string, string>;
  /** Says that the repository has a config which does not apply, and why. */
  ignored?: string | undefined;
}

export function buildDefaultConfig(): Config {
  const seats = DEFAULT_SEATS.map((name) => seatFromSpec(name));
  return { path: undefined, seats, hasDefaultSeats: true, quorum: DEFAULT_QUORUM, limits: {}, models: {} };
}

/** Checks a config's document, and resolves every seat of every table. */
export function parseConfig(document: Document, path: string, host: Host): Config {
  const fields = checked(configSchema, document);
  const parseSeat = (entry: unknown, at: FieldPath, configured: Seat[]): Seat =>
    seatFromEntry(entry, document, at, dirname(path), host, configured);

  const parseSeats = (entries: unknown[], at: FieldPath, configured: Seat[]): Seat[] => {
    if (entries.length < MIN_SEATS || entries.length > MAX_SEATS) {
      const hint = `List ${MIN_SEATS} to ${MAX_SEATS}, such as ["claude", "codex"].`;
      throw refusal(document, at, `has ${counted(entries.length, "seat")}`, hint);
    }
    const seats = entries.map((entry, index) => parseSeat(entry, [...at, index], configured));
    // Ids name files, and some file systems ignore case.
    const ids = seats.map((seat) => seat.id.toLowerCase());
    const repeat = ids.findIndex((id, index) => ids.indexOf(id) !== index);
    if (repeat === -1) return seats;
    const hint = 'Give each seat its own id, as in {"extends": "claude", "id": "claude-2"}.';
    throw refusal(document, [...at, repeat, "id"], `repeats "${ids[repeat]}"`, hint);
  };

  const parseTable = (own: TableFields, at: FieldPath, base: ConfiguredTable, configured: Seat[]): ConfiguredTable => {
    const { effort, rounds, blind } = own;
    const chosen = own.seats ? parseSeats(own.seats, [...at, "seats"], configured) : base.seats;
    const seats = chosen.map((seat) => fillEffort(seat, effort));
    const quorum = own.quorum ?? Math.min(base.quorum, seats.length);
    if (quorum > seats.length) {
      const problem = `is ${quorum}, but there are ${seats.length} seats`;
      throw refusal(document, [...at, "quorum"], problem, "Lower it, or add seats.");
    }
    const chair =
      own.chair === undefined
        ? undefined
        : fillEffort(parseSeat(own.chair, [...at, "chair"], [...seats, ...configured]), effort);
    const hasDefaultSeats = !own.seats && base.hasDefaultSeats;
    return { seats, hasDefaultSeats, chair, effort, rounds, blind, quorum, limits: { ...base.limits, ...own.limits } };
  };

  if (!fields.seats && !fields.tables) throw refusal(document, ["seats"], "is missing", "Add it, as a list in [ ].");
  const base = fields.seats ? { seats: [], quorum: DEFAULT_QUORUM, limits: {} } : buildDefaultConfig();
  const main = parseTable(fields, [], base, []);
  const tables = Object.entries(fields.tables ?? {}).map(
    ([name, own]) => [name, parseTable(own, ["tables", name], main, main.seats)] as const,
  );
  return { ...main, path, tables: new Map(tables), models: fields.models ?? {} };
}
