import { UsageError } from "../base/errors.js";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const AGE = /^(\d{1,5}(?:\.\d+)?)([smhdw])$/;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?))?$/;

/** Date would take 30 February for a day in March. */
function isInCalendar(day: string): boolean {
  return new Date(`${day}T00:00Z`).toJSON()?.startsWith(day) ?? false;
}

function parse(text: string, edge: "start" | "end"): Date | undefined {
  const [, count, unit = ""] = AGE.exec(text) ?? [];
  if (count) return new Date(Date.now() - Number(count) * (UNIT_MS[unit] ?? 0));
  const [, day, time] = DATE.exec(text) ?? [];
  if (!day || !isInCalendar(day)) return undefined;
  return new Date(`${day}T${time ?? (edge === "end" ? "23:59:59.999" : "00:00")}`);
}

/** An age such as `30d`, a local date, or a date and time, as an ISO time. `edge` picks a bare date's start or end. */
export function parseMoment(text: string | undefined, edge: "start" | "end" = "start"): string | undefined {
  if (text === undefined) return undefined;
  const moment = parse(text.trim(), edge)?.toJSON();
  // West of Greenwich, the last day of 9999 ends in a year that no longer sorts as text.
  if (moment) return moment.startsWith("+") ? "9999-12-31T23:59:59.999Z" : moment;
  throw new UsageError(
    "bad_usage",
    `"${text}" is neither a date nor an age.`,
    "Give a date such as 2026-03-31 or 2026-03-31T14:00, or an age such as 90m, 12h, 30d or 8w.",
  );
}
