import { UsageError } from "../base/errors.js";
import { computeHash } from "../base/hash.js";
import type { Host } from "../base/host.js";
import { knownSecrets } from "../privacy/secrets/known.js";
import { createMasker, type Masker } from "../privacy/secrets.js";
import { isInsideSeat } from "../process/environment.js";
import type { RunSeat } from "../runs/header.js";
import { HASHED_FIELDS, isCliSeat, type Seat } from "../seats/seat.js";

export function refuseInsideSeat(host: Host): void {
  if (!isInsideSeat(host)) return;
  throw new UsageError(
    "refused",
    "A seat cannot start a consultation of its own: this is running inside one.",
    "Answer the question yourself.",
  );
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/**
 * Tells whether a seat is still the one that a run began with, without storing its command or its `env`.
 * A change to one of our presets does not count. The time limit is left out, because raising it is the usual reason to resume.
 */
export function seatHash(seat: Seat, runId: string): string {
  return computeHash(
    runId + JSON.stringify({ ...(seat[HASHED_FIELDS] ?? seat), timeout_s: undefined }, withSortedKeys),
  );
}

export function recordSeat(seat: Seat, runId: string): RunSeat {
  return { id: seat.id, label: seat.label, kind: seat.kind ?? "cli", model: seat.model, hash: seatHash(seat, runId) };
}

/** The ids of seats that must get the same model although they name none. Some CLIs never say which they used. */
export function groupByDefaultModel(seats: readonly Seat[]): string[][] {
  const idsByLaunch = new Map<string, string[]>();
  for (const { id, label, aliases, effort, instructions, price, timeout_s, model, ...launch } of seats) {
    if (model !== undefined) continue;
    const key = JSON.stringify(launch, withSortedKeys);
    idsByLaunch.set(key, [...(idsByLaunch.get(key) ?? []), id]);
  }
  return [...idsByLaunch.values()].filter((ids) => ids.length > 1);
}

export function listSeatNames({
  id,
  label,
  aliases = [],
  model,
}: Pick<Seat, "id" | "label" | "aliases" | "model">): string[] {
  return [id, label, ...aliases, ...(model ? [model] : [])];
}

function ownEnvironment(seat: Seat): Record<string, string> {
  return (isCliSeat(seat) && seat.env) || {};
}

function listSecrets(seats: readonly Seat[], host: Host): string[] {
  return seats.flatMap((seat) =>
    seat.kind === "api" ? (host.env[seat.api_key_env ?? ""] ?? []) : knownSecrets(ownEnvironment(seat), []),
  );
}

/** Knows the secrets of the seats as well as the caller's. */
export function createSeatMasker(seats: readonly Seat[], host: Host): Masker {
  return createMasker(host.env, listSecrets(seats, host));
}

/** Their values are everyday words of an answer, or are what the record is there to say. */
const PLAIN_SETTING = /MODEL|EFFORT|^(LANG|LC_|TZ$|TERM)/i;

/** For what seats print. It also masks the other values of their `env`, unless the request itself has them. */
export function createOutputMasker(seats: readonly Seat[], requestText: string, host: Host): Masker {
  const values = seats
    .flatMap((seat) => Object.entries(ownEnvironment(seat)))
    .filter(([name, value]) => !PLAIN_SETTING.test(name) && !value.includes("{") && !requestText.includes(value));
  return createMasker(host.env, [...listSecrets(seats, host), ...values.map(([, value]) => value)]);
}
