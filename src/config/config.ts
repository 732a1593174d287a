import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import { expandHome, homeOf } from "../base/home.js";
import type { Host } from "../base/host.js";
import { counted } from "../base/text.js";
import { DEFAULT_SEATS } from "../seats/presets.js";
import type { Seat } from "../seats/seat.js";
import { checked, type Document, refusal } from "./check.js";
import { parseDocument } from "./document.js";
import { configSchema, DEFAULT_QUORUM, type Limits, MAX_SEATS, MIN_SEATS } from "./schema.js";
import { numberSeat, seatFromEntry, seatFromSpec } from "./seats.js";
import { readBytes, type Source } from "./text-file.js";

const MAX_CONFIG_BYTES = 1_000_000;

export interface Config {
  /** Absent for the built-in table. */
  path: string | undefined;
  seats: Seat[];
  quorum: number;
  /** Those that the file sets. */
  limits: Partial<Limits>;
  models: Record<string, string>;
}

export function userConfigPath(host: Host): string {
  const { APPDATA, XDG_CONFIG_HOME } = host.env;
  const home = homeOf(host);
  const windowsBase = APPDATA || join(home, "AppData", "Roaming");
  const unixBase = XDG_CONFIG_HOME && isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : join(home, ".config");
  return join(host.platform === "win32" ? windowsBase : unixBase, "superbrain", "config.json");
}

/** Never a file in the working folder unasked: a seat is a program to run. */
export function findConfig(given: string | undefined, host: Host): string | undefined {
  const named = given ?? (host.env.SUPERBRAIN_CONFIG || undefined);
  if (named !== undefined) return resolve(host.cwd, expandHome(named, host));
  return existsSync(userConfigPath(host)) ? userConfigPath(host) : undefined;
}

function checkSeatList(seats: Seat[], quorum: number, document: Document): void {
  // Ids name files, and some file systems ignore case.
  const ids = seats.map((seat) => seat.id.toLowerCase());
  const repeat = ids.findIndex((id, index) => ids.indexOf(id) !== index);
  if (repeat !== -1) {
    throw refusal(
      document,
      ["seats", repeat, "id"],
      `repeats "${ids[repeat]}"`,
      'Give each seat its own id, as in {"extends": "claude", "id": "claude-2"}.',
    );
  }
  if (quorum > seats.length)
    throw refusal(document, ["quorum"], `is ${quorum}, but there are ${seats.length} seats`, "Lower it, or add seats.");
}

/** The config at `path`, or the built-in table. */
export function readConfig(path: string | undefined, host: Host): Config {
  if (path === undefined) {
    return {
      path,
      seats: DEFAULT_SEATS.map((name) => seatFromSpec(name)),
      quorum: DEFAULT_QUORUM,
      limits: {},
      models: {},
    };
  }
  const source: Source = { name: path, role: "config", code: "bad_config", maxBytes: MAX_CONFIG_BYTES };
  const document = parseDocument(readBytes(source), source);
  const { seats: entries, quorum = DEFAULT_QUORUM, limits = {}, models = {} } = checked(configSchema, document);
  if (entries.length < MIN_SEATS || entries.length > MAX_SEATS) {
    throw refusal(
      document,
      ["seats"],
      `has ${counted(entries.length, "seat")}`,
      `List ${MIN_SEATS} to ${MAX_SEATS}, such as ["claude", "codex"].`,
    );
  }
  const seats = entries.map((entry, index) => seatFromEntry(entry, document, ["seats", index], dirname(path), host));
  checkSeatList(seats, quorum, document);
  return { path, seats, quorum, limits, models };
}

export function loadConfig(given: string | undefined, host: Host): Config {
  return readConfig(findConfig(given, host), host);
}

/** The seats that `--seat` chose, or the config's own when it chose none. */
export function chooseSeats(config: Config, specs: readonly string[] = []): Seat[] {
  if (specs.length === 0) return config.seats;
  const seats = specs.map((spec) => seatFromSpec(spec, config.seats));
  // Ids name files, and some file systems ignore case. A repeated seat takes the first number that no other seat has.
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

/** As `chooseSeats`, for a consultation, which needs a whole table. */
export function chooseTable(config: Config, specs: readonly string[] = []): Seat[] {
  const seats = chooseSeats(config, specs);
  if (seats.length < config.quorum || seats.length > MAX_SEATS) {
    throw new UsageError(
      "bad_usage",
      `A table needs ${config.quorum} to ${MAX_SEATS} seats, and --seat named ${seats.length}.`,
      "Repeat --seat for each one. One CLI can fill two: --seat claude:opus --seat claude:sonnet",
    );
  }
  return seats;
}
