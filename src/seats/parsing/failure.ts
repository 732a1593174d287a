import { withoutColours } from "../../base/colours.js";
import type { SeatErrorCode } from "../../base/errors.js";
import { clip, grouped, oneLine } from "../../base/text.js";
import type { Failed, TerminalEvent, TurnFacts } from "../events.js";
import { failed } from "../seat-error.js";
import { type Cause, FORBIDDEN, FORBIDDEN_HINT, findCause } from "./causes.js";
import { findVendorNotice } from "./notice.js";
import type { ProgramEnd } from "./parser.js";

const MAX_REASON_CHARS = 600;

/** The code for a vendor's own words about a failure. */
export function classify(reason: string, fallback: SeatErrorCode): SeatErrorCode {
  return findCause(reason)?.code ?? fallback;
}

/** Old versions of Claude Code give the reset time as seconds since 1970. */
function withReadableReset(reason: string): string {
  return reason.replace(
    /\|(\d{10})$/,
    (_, seconds: string) => `; resets at ${new Date(Number(seconds) * 1000).toISOString()}`,
  );
}

/** A 403 has many causes, and CLIs open every one with words about logging in. Only what follows it is the vendor's. */
function isUnexplainedRefusal(message: string): boolean {
  const [, ...words] = message.split(FORBIDDEN);
  return words.length > 0 && findCause(words.join(" "))?.code !== "not_logged_in";
}

function weighCause(worded: Cause | undefined, reported: SeatErrorCode | undefined): Partial<Cause> {
  // Some vendors send spent quota as 401 or 403.
  const isQuota = worded?.code === "rate_limited" && reported === "not_logged_in";
  const wordsDecide = worded && (!reported || worded.code === reported || worded.certain || isQuota);
  return wordsDecide ? worded : { code: reported };
}

/** A failure in the vendor's own words. `reported` is the code that its status, or its name for the error, implies. */
export function failureFrom(reason: string, fallback: SeatErrorCode, reported?: SeatErrorCode): Failed {
  const message = clip(
    withReadableReset(oneLine(withoutColours(reason.slice(0, 20 * MAX_REASON_CHARS)))),
    MAX_REASON_CHARS,
  );
  const { code = fallback, hint } = weighCause(findCause(message), reported);
  const refused = (code === "not_logged_in" || code === "provider_error") && isUnexplainedRefusal(message);
  return failed(code, message, hint ?? (refused ? FORBIDDEN_HINT : undefined));
}

const NOISE = /^(?:at \S|See log:|warn(?:ing)?\b|Node\.js v\d|[{}[\]^]+,?$)/i;

function tellingLines(text: string): string[] {
  const edges = text.length > 20_000 ? `${text.slice(0, 10_000)}\n${text.slice(-10_000)}` : text;
  return withoutColours(edges)
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !NOISE.test(line));
}

const STATES_AN_ERROR = /^\W*(?:\w*error|fatal|unknown (?:argument|option)s?)\b/i;

/** The line that says why a program failed, among its warnings, stack frames and usage text. */
export function findReason(stderr: string, stdout: string): string | undefined {
  const streams = [tellingLines(stderr), tellingLines(stdout)];
  const hasCause = (line: string): boolean => classify(line, "exit_failure") !== "exit_failure";
  const stated = streams.flat().filter((line) => STATES_AN_ERROR.test(line));
  return (
    stated.findLast(hasCause) ??
    stated[0] ??
    streams.map((lines) => lines.findLast(hasCause)).find(Boolean) ??
    streams.map((lines) => lines.slice(-3).join(" ")).find(Boolean)
  );
}

export function describeExit({ code, signal }: Pick<ProgramEnd, "code" | "signal">): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

export function exitedBadly({ code }: ProgramEnd): boolean {
  return code !== 0 && code !== undefined;
}

/** The failure of a program that ended without its format's result. `reported` is its last error event, if any. */
export function unfinished(end: ProgramEnd, format: string, reported?: string): Failed {
  const reason = reported ?? findReason(end.stderr, end.stray.join("\n"));
  const cause = reason === undefined ? undefined : failureFrom(reason, "exit_failure");
  if (cause && cause.error.code !== "exit_failure") return cause;
  const detail = cause ? `: ${cause.error.message}` : ".";
  if (exitedBadly(end)) return failed("exit_failure", `It ${describeExit(end)}${detail}`);
  if (!end.stdout.trim()) return failed("empty_answer", `It exited without printing an answer${detail}`);
  return failed("unparseable", `Its output held no ${format} result${detail}`);
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what does not count
const VISIBLE = /[^\s\x00-\x1f\u200b-\u200f\u2060]/;

/** A success, unless the text is empty or is only a vendor's notice. */
export function answered(text: string, facts: TurnFacts = {}): TerminalEvent {
  const answer = text.trim();
  const visible = withoutColours(answer).trim();
  if (!VISIBLE.test(visible)) return { ...failed("empty_answer", "It finished, but its answer was empty."), ...facts };
  // Tokens that were counted came from a model, whatever they say.
  const notice = facts.usage?.output_tokens ? undefined : findVendorNotice(visible);
  if (notice) return { ...failureFrom(notice.message, notice.code), ...facts };
  return { type: "completed", text: answer, ...facts };
}

export function failedForOutput(maxBytes: number): Failed {
  return failed("output_limit", `It wrote more than ${grouped(maxBytes)} bytes.`);
}

/** Keeps what a failed call had written. */
export function withPartial(failure: Failed, text: string): Failed {
  return text.trim() ? { ...failure, partial_text: text.trim() } : failure;
}
