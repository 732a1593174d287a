import { readdirSync } from "node:fs";
import { errnoOf, messageOf, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { listed } from "../base/text.js";
import { runsFolder } from "./paths.js";

const ID = /^\d{8}-\d{6}-[a-z\d]+$/;

/** Ids sort by time, to the millisecond: the UTC date and time, then two digits of milliseconds and four of chance. */
export function newRunId(now: Date = new Date()): string {
  const stamp = now.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  const digits = (value: number, width: number): string => Math.floor(value).toString(36).padStart(width, "0");
  return `${stamp}-${digits(now.getMilliseconds(), 2)}${digits(Math.random() * 36 ** 4, 4)}`;
}

/** Oldest first. */
export function listRunIds(host: Host): string[] {
  try {
    return readdirSync(runsFolder(host))
      .filter((name) => ID.test(name))
      .sort();
  } catch (error) {
    if (errnoOf(error) === "ENOENT") return [];
    throw new UsageError(
      "storage",
      `Cannot read the runs: ${messageOf(error)}`,
      "Check that folder, or set SUPERBRAIN_HOME.",
    );
  }
}

/** `reference` is an id, a unique prefix of one, its last part, or `last`. */
export function resolveRunId(host: Host, reference: string): string {
  const ids = listRunIds(host);
  const matches =
    reference === "last"
      ? ids.slice(-1)
      : ids.filter((id) => reference !== "" && (id.startsWith(reference) || id.endsWith(`-${reference}`)));
  const [only] = matches;
  if (only !== undefined && matches.length === 1) return only;
  if (matches.length > 1) {
    throw new UsageError(
      "ambiguous",
      `"${reference}" fits ${matches.length} runs, such as ${listed(matches.slice(-3))}.`,
      "Give more of the id.",
    );
  }
  if (ids.length === 0) {
    throw new UsageError(
      "not_found",
      `There are no runs in ${runsFolder(host)}.`,
      'Start one with: superbrain consult "your question"',
    );
  }
  throw new UsageError(
    "not_found",
    `No run has the id "${reference}".`,
    `The latest is ${ids.at(-1)}; superbrain history lists them all.`,
  );
}
