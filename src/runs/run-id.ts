import { readdirSync } from "node:fs";
import { readErrno, readErrorMessage, UsageError } from "../base/errors.js";
import { STEPS, wordHint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import { listed } from "../base/text.js";
import { hasJournal, peekHeader } from "./journal-start.js";
import { runFolder, runsFolder } from "./paths.js";

const ID = /^\d{8}-\d{6}-[a-z\d]+$/;

/** Ids sort by time, to the millisecond: the UTC date and time, then two digits of milliseconds and four of chance. */
export function newRunId(now: Date = new Date()): string {
  const stamp = now.toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  const digits = (value: number, width: number): string => Math.floor(value).toString(36).padStart(width, "0");
  return `${stamp}-${digits(now.getMilliseconds(), 2)}${digits(Math.random() * 36 ** 4, 4)}`;
}

/** The time in an id, in milliseconds since 1970. NaN if the id holds no real date. */
export function parseRunTime(id: string): number {
  const second = id.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d).*/, "$1-$2-$3T$4:$5:$6Z");
  return Date.parse(second) + Number.parseInt(id.slice(16, 18).padEnd(2, "0"), 36);
}

/** The id for a run that starts now. It sorts after every stored run's, even if the clock has been set back. */
export function nextRunId(host: Host): string {
  let latest = 0;
  try {
    latest = parseRunTime(listRunIds(host).at(-1) ?? "") || 0;
  } catch {
    // A run goes ahead even if it cannot be stored, and its writer reports that.
  }
  return newRunId(new Date(Math.max(Date.now(), latest + 1)));
}

/** Oldest first, with the folders that have no journal. */
export function listRunIds(host: Host): string[] {
  try {
    return readdirSync(runsFolder(host))
      .filter((name) => ID.test(name))
      .sort();
  } catch (error) {
    if (readErrno(error) === "ENOENT") return [];
    throw new UsageError(
      "storage",
      `Cannot read the runs: ${readErrorMessage(error)}`,
      "Check that folder, or set SUPERBRAIN_HOME.",
    );
  }
}

/** `reference` is an id, a unique prefix of one, its last part, or `last`. */
export function resolveRunId(host: Host, reference: string): string {
  const ids = listRunIds(host);
  const canBeLast = (folder: string): boolean => !peekHeader(folder)?.isRoutine && hasJournal(folder);
  const findLatest = (): string | undefined => ids.findLast((id) => canBeLast(runFolder(host, id)));
  const matches =
    reference === "last"
      ? [findLatest() ?? []].flat()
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
  const latest = findLatest();
  if (latest === undefined && ids.some((id) => peekHeader(runFolder(host, id))?.isRoutine)) {
    throw new UsageError(
      "not_found",
      `No run fits "${reference}". A routine's run is named only by its id.`,
      wordHint`${STEPS.history} lists them all.`,
    );
  }
  if (latest === undefined) {
    throw new UsageError(
      "not_found",
      `There are no runs in ${runsFolder(host)}.`,
      wordHint`Start one with: ${STEPS.consult}`,
    );
  }
  throw new UsageError(
    "not_found",
    `No run has the id "${reference}".`,
    wordHint`The latest is ${latest}; ${STEPS.history} lists them all.`,
  );
}
