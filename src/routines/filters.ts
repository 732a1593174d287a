import { readErrorMessage, UsageError } from "../base/errors.js";
import { clip } from "../base/text.js";
import { timeBoxed } from "../process/time-boxed.js";

const FILTER = /^([^\s=!*^$~]+)\s*(?:([!*^$~]?=)\s*(.*))?$/s;

const COMPARISONS: Record<string, (actual: string, wanted: string) => boolean> = {
  "=": (actual, wanted) => actual === wanted,
  "*=": (actual, wanted) => actual.includes(wanted),
  "^=": (actual, wanted) => actual.startsWith(wanted),
  "$=": (actual, wanted) => actual.endsWith(wanted),
  "~=": (actual, wanted) => timeBoxed(() => new RegExp(wanted).test(actual)),
};

export function parseFilter(filter: string): { path: string; operator: string | undefined; wanted: string } {
  const [, path, operator, wanted = ""] = FILTER.exec(filter) ?? [];
  const refuse = (problem: string, hint: string): UsageError =>
    new UsageError("bad_usage", `The filter "${clip(filter, 80)}" ${problem}.`, hint);
  if (path === undefined || (operator === "=" && wanted.startsWith("=")))
    throw refuse("is not valid", "Write PATH, or PATH and a value with one of = != *= ^= $= ~= between them.");
  try {
    if (operator === "~=") new RegExp(wanted);
  } catch (error) {
    throw refuse("has a faulty regular expression", readErrorMessage(error));
  }
  return { path, operator, wanted };
}

/** The values at a dotted path. A list stands for each of its items, unless a number picks one. */
export function selectValues(payload: unknown, path: string): unknown[] {
  let values = [payload];
  for (const key of path.split(".")) {
    const holders = /^\d+$/.test(key) ? values : values.flat();
    values = holders.flatMap((holder): unknown[] =>
      typeof holder === "object" && holder !== null && Object.hasOwn(holder, key) ? [Reflect.get(holder, key)] : [],
    );
  }
  return values.flat();
}

function passes(filter: string, payload: unknown): boolean {
  const { path, operator, wanted } = parseFilter(filter);
  const values = selectValues(payload, path);
  if (operator === undefined) return values.some((value) => value !== null);
  const texts = values.map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
  if (operator === "!=") return !texts.includes(wanted);
  try {
    return texts.some((text) => COMPARISONS[operator]?.(text, wanted));
  } catch (error) {
    throw new UsageError("refused", `The filter "${clip(filter, 80)}" could not be checked.`, readErrorMessage(error));
  }
}

/** The first filter that an event does not pass. */
export function findFailedFilter(filters: readonly string[], payload: unknown): string | undefined {
  return filters.find((filter) => !passes(filter, payload));
}
