import { readErrorMessage, UsageError } from "../base/errors.js";
import { clip } from "../base/text.js";
import type { Routine, RoutineState } from "./schema.js";

const UNIT_SECONDS = { w: 604_800, d: 86_400, h: 3600, m: 60, s: 1 };

type Timing = Pick<Routine, "trigger" | "time_zone">;

/** "90m" or "1h30m", in seconds. */
export function parseInterval(text: string): number {
  const isValid = /^(?:\d{1,5}[wdhms]){1,5}$/.test(text);
  const seconds = Object.entries(UNIT_SECONDS).flatMap(([unit, size]) =>
    Array.from(text.matchAll(new RegExp(`(\\d{1,5})${unit}`, "g")), ([, count]) => Number(count) * size),
  );
  const total = seconds.reduce((sum, part) => sum + part, 0);
  if (isValid && total > 0) return total;
  throw new UsageError(
    "bad_usage",
    `"${clip(text, 40)}" is not an interval.`,
    "Give one such as 15m, 1h30m, 1d or 2w.",
  );
}

export function formatInterval(seconds: number): string {
  const [unit, size] = Object.entries(UNIT_SECONDS).find(([, size]) => seconds % size === 0) ?? ["s", 1];
  return `${seconds / size}${unit}`;
}

/** The zone's standard name; by default, this machine's. */
export function checkTimeZone(timeZone: string | undefined): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone ?? "UTC";
  } catch {
    const message = `"${clip(timeZone ?? "", 60)}" is not a time zone.`;
    throw new UsageError("bad_usage", message, "Give one such as Europe/Berlin, Asia/Shanghai or UTC.");
  }
}

/** "2026-03-31 14:00". Swedish writes dates in that order. */
export function formatLocalTime(time: Date | string, timeZone: string): string {
  return new Date(time).toLocaleString("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" });
}

export function formatLocalDay(time: Date, timeZone: string): string {
  return formatLocalTime(time, timeZone).slice(0, 10);
}

export function countRunsToday({ time_zone }: Routine, { spent }: RoutineState, now: Date): number {
  return spent?.day === formatLocalDay(now, time_zone) ? spent.runs : 0;
}

async function findCronTime(cron: string, timezone: string, after: Date): Promise<Date> {
  const { CronPattern, Cron } = await import("croner");
  let next: Date | null;
  try {
    // Cron itself would take a text with a colon for a single date.
    new CronPattern(cron, timezone, { mode: "5-part" });
    next = new Cron(cron, { timezone, mode: "5-part" }).nextRun(after);
  } catch (error) {
    const message = `"${clip(cron, 60)}" is not a cron schedule (${clip(readErrorMessage(error), 200)}).`;
    throw new UsageError("bad_usage", message, 'Give minute, hour, day, month and weekday in quotes: "0 9 * * 1-5".');
  }
  if (next) return next;
  throw new UsageError("bad_usage", `"${cron}" names no time that will come.`, "Check its day and month.");
}

/** When a routine that starts now is first due. Undefined if it has no schedule. */
export async function findFirstTime({ trigger, time_zone }: Timing, now: Date): Promise<Date | undefined> {
  if (trigger.type === "cron") return findCronTime(trigger.cron, time_zone, now);
  return trigger.type === "interval" ? now : undefined;
}

/** When a routine is next due, after firing now for the time `due`. Other missed times are dropped. */
export async function findNextTime({ trigger, time_zone }: Timing, due: Date, now: Date): Promise<Date | undefined> {
  if (trigger.type === "interval") {
    // Counting from the due time keeps late sweeps from making it drift.
    const every = trigger.every_s * 1000;
    const isNearlyOnTime = now.getTime() - due.getTime() < every / 2;
    return new Date((isNearlyOnTime ? due : now).getTime() + every);
  }
  if (trigger.type !== "cron") return undefined;
  // When the clocks go back, the time that has just fired can come again after `now`.
  const [afterDue, afterNow] = await Promise.all([
    findCronTime(trigger.cron, time_zone, due),
    findCronTime(trigger.cron, time_zone, now),
  ]);
  return afterDue > now ? afterDue : afterNow;
}
