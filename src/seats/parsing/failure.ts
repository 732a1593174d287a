import { withoutColours } from "../../base/colours.js";
import type { SeatErrorCode } from "../../base/errors.js";
import { clip, oneLine } from "../../base/text.js";
import type { Failed, TerminalEvent, TurnFacts } from "../events.js";
import { failed } from "../seat-error.js";
import { findVendorNotice } from "./notice.js";
import type { ProgramEnd } from "./parser.js";

const MAX_REASON_CHARS = 600;

/** A number that stands alone, as a status does, and not inside an address, a path or a stack frame. */
const status = (codes: string): string => `(?<![\\w./-]|\\w:)(?:${codes})(?![\\w/-]|[.:]\\d)`;

/** The first row that matches wins. Quota comes before login because some vendors send it with a 403. */
const CAUSES: [SeatErrorCode, RegExp][] = [
  [
    "rate_limited",
    /usage limit|hit your [\w -]{0,20}limit|(?:weekly|daily|monthly|hour|session) limit|limit (?:reached|exceeded)\W+resets|rate[ _-]?limit|(?<!\/)quota(?!\/)|no credits|too many requests|resource.exhausted|credit balance|(?:out of|insufficient|not enough) (?:credits?|balance|funds)|credits? (?:are |is )?exhausted|billing_error|余额不足|额度|配额|限流|频繁/i,
  ],
  [
    "not_logged_in",
    /not (?:logged|signed) in|\/login|(?:log|sign) ?in (?:again|first|required)|please (?:log|sign) ?in|unauthori[sz]ed|unauthenticated|authenticat|auth[_ ](?:error|method|type)|(?:invalid|incorrect|missing|no|expired) (?:x-)?api[ _-]?key|api[ _-]?key (?:is )?(?:invalid|not valid|expired|missing)|(?:token|session|login) (?:has |is )?(?:expired|revoked|invalid)|no model configured|llm not set|missing environment variable|未登录|请(?:先|重新)?登录|登录已?(?:过期|失效)/i,
  ],
  ["rate_limited", new RegExp(status("429|402"))],
  ["not_logged_in", new RegExp(status("401"))],
  [
    "prompt_too_large",
    /prompt is too long|context[_ ](?:length|window)|maximum context|request (?:entity )?too large|input is too long/i,
  ],
  ["empty_answer", /empty response/i],
  [
    "network",
    /\bE(?:CONN(?:REFUSED|RESET)|NOTFOUND|AI_AGAIN|TIMEDOUT|NETUNREACH|HOSTUNREACH)\b|connection[ _](?:error|failed|refused|dropped|reset)|(?:unable to|cannot|could not) (?:connect|resolve)|stream disconnected|network (?:error|is unreachable)|fetch failed|socket hang up|error sending request|(?:Error|error): terminated|other side closed|certificate|request timed out/i,
  ],
  [
    "provider_error",
    new RegExp(
      `${status("5\\d\\d|40[034]")}|api[ _]?error|server[ _]error|overloaded|high demand|service unavailable|incomplete response`,
      "i",
    ),
  ],
];

/** The code for a vendor's own words about a failure. */
export function classify(reason: string, fallback: SeatErrorCode): SeatErrorCode {
  return CAUSES.find(([, pattern]) => pattern.test(reason))?.[0] ?? fallback;
}

/** Old versions of Claude Code give the reset time as seconds since 1970. */
function withReadableReset(reason: string): string {
  return reason.replace(
    /\|(\d{10})$/,
    (_, seconds: string) => `; resets at ${new Date(Number(seconds) * 1000).toISOString()}`,
  );
}

export function failureFrom(reason: string, fallback: SeatErrorCode): Failed {
  const message = clip(
    withReadableReset(oneLine(withoutColours(reason.slice(0, 20 * MAX_REASON_CHARS)))),
    MAX_REASON_CHARS,
  );
  return failed(classify(message, fallback), message);
}

const NOISE = /^(?:at \S|See log:|warn(?:ing)?\b|Node\.js v\d|[{}[\]^]+,?$)/i;

function tellingLines(text: string): string[] {
  const edges = text.length > 20_000 ? `${text.slice(0, 10_000)}\n${text.slice(-10_000)}` : text;
  return withoutColours(edges)
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !NOISE.test(line));
}

const STATES_AN_ERROR = /^\W*(?:\w*error|fatal|unknown (?:argument|option))\b/i;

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

/** Keeps what a failed call had written. */
export function withPartial(failure: Failed, text: string): Failed {
  return text.trim() ? { ...failure, partial_text: text.trim() } : failure;
}
