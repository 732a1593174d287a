// Who sits at the table for one run: a config's table, under the caller's choices.

import { UsageError } from "../base/errors.js";
import { OPTIONS, wordHint } from "../base/hint.js";
import { suggestion } from "../base/nearest.js";
import { clip, listed } from "../base/text.js";
import type { Effort } from "../seats/schemas/common.js";
import type { Seat } from "../seats/seat.js";
import { applyEffort, fillEffort, takesEffort } from "./effort.js";
import type { Config, ConfiguredTable } from "./parse.js";
import { MAX_SEATS } from "./schema.js";
import { findBase } from "./seat-fields.js";
import { numberSeat, seatFromSpec } from "./seats.js";

export interface TableChoice {
  /** One of the config's `tables`. */
  table?: string | undefined;
  /** `NAME[:MODEL][:EFFORT]` of presets or configured seats, in place of the table's. */
  seats?: string[] | undefined;
  chair?: string | undefined;
  effort?: Effort | undefined;
  /** Seats that the library's caller defined, which a name finds first. */
  inlineSeats?: Seat[] | undefined;
}

/** A name that is not found may well be in the config that was ignored. */
export function explainIgnored({ ignored }: Pick<Config, "ignored">, hint: string): string {
  return ignored ? `${hint}\n${ignored}` : hint;
}

export function findTable(config: Config, name: string | undefined): ConfiguredTable {
  const table = name === undefined ? config : config.tables?.get(name);
  if (table) return table;
  const names = [...(config.tables?.keys() ?? [])];
  const start = config.path
    ? 'Add it under "tables"; see docs/config.md.'
    : "To write a quick table and a deep one: superbrain init";
  throw new UsageError(
    "bad_usage",
    `There is no table "${clip(name ?? "", 80)}" in ${config.path ?? "the built-in config"}.`,
    explainIgnored(config, names.length > 0 ? suggestion(name ?? "", names) : start),
  );
}

/** Ids name files, and some file systems ignore case. A repeated seat takes the first number that no other seat has. */
function numberRepeats(seats: Seat[]): Seat[] {
  const ids = seats.map(({ id }) => id.toLowerCase());
  const taken = new Set(ids);
  return seats.map((seat, index) => {
    if (ids.indexOf(seat.id.toLowerCase()) === index) return seat;
    for (let nth = 2; ; nth++) {
      const numbered = numberSeat(seat, nth);
      if (taken.has(numbered.id.toLowerCase())) continue;
      taken.add(numbered.id.toLowerCase());
      return numbered;
    }
  });
}

function findSeat(spec: string, known: Seat[], table: ConfiguredTable, config: Config): Seat {
  const [name = ""] = spec.split(":");
  if (config.tables?.has(name) && !findBase(name, known))
    throw new UsageError(
      "bad_usage",
      `"${name}" is a table, not a seat.`,
      wordHint`Choose it with: ${OPTIONS.table} ${name}`,
    );
  try {
    return fillEffort(seatFromSpec(spec, known), table.effort);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(error.code, error.message, explainIgnored(config, error.hint));
  }
}

/** Any number of seats, as `doctor` may check. */
export function chooseSeats(config: Config, choice: TableChoice): ConfiguredTable {
  const { seats: specs = [], effort, inlineSeats = [] } = choice;
  const table = findTable(config, choice.table);
  const known = [...inlineSeats, ...table.seats, ...config.seats];
  const seats =
    specs.length > 0 ? numberRepeats(specs.map((spec) => findSeat(spec, known, table, config))) : table.seats;
  const chair = choice.chair === undefined ? table.chair : findSeat(choice.chair, [...seats, ...known], table, config);
  return {
    ...table,
    seats: seats.map((seat) => applyEffort(seat, effort)),
    hasDefaultSeats: table.hasDefaultSeats && specs.length === 0,
    chair: chair && applyEffort(chair, effort),
  };
}

/** As `chooseSeats`, for a run, which needs a whole table. */
export function chooseTable(config: Config, choice: TableChoice): ConfiguredTable {
  const table = chooseSeats(config, choice);
  if (table.seats.length >= table.quorum && table.seats.length <= MAX_SEATS) return table;
  throw new UsageError(
    "bad_usage",
    `A table needs ${table.quorum} to ${MAX_SEATS} seats, and --seat named ${table.seats.length}.`,
    "Repeat --seat for each one. One CLI can fill two: --seat claude:opus --seat claude:sonnet",
  );
}

export function warnOfIgnoredEffort(seats: readonly Seat[], effort: Effort | undefined): string[] {
  const labels = new Set(seats.filter((seat) => !takesEffort(seat)).map(({ label }) => label));
  return effort && labels.size > 0 ? [`An effort cannot be passed to ${listed([...labels], "or")}.`] : [];
}
