import { type Hint, toHint } from "./hint.js";

export const SEAT_ERROR_CODES = [
  "not_installed",
  "not_logged_in",
  "rate_limited",
  "network",
  "provider_error",
  "timeout",
  "output_limit",
  "prompt_too_large",
  "empty_answer",
  "unparseable",
  "exit_failure",
  "cancelled",
] as const;

export type SeatErrorCode = (typeof SEAT_ERROR_CODES)[number];

export const USAGE_ERROR_CODES = [
  "bad_usage",
  "bad_config",
  "bad_request",
  "bad_material",
  "not_found",
  "ambiguous",
  "busy",
  "refused",
  "unsupported",
  "storage",
] as const;

export type UsageErrorCode = (typeof USAGE_ERROR_CODES)[number];

/** The caller asked for something that cannot be done, and nothing was sent. A seat's failure is data instead. */
export class UsageError extends Error {
  override readonly name = "UsageError";
  /** What to do next. */
  readonly hint: string;
  readonly #hints: Hint;

  constructor(
    readonly code: UsageErrorCode,
    message: string,
    hint: Hint | string,
    options?: { cause: unknown },
  ) {
    super(message, options);
    this.#hints = toHint(hint);
    this.hint = this.#hints.shell;
  }

  /** The hint as it is worded for each kind of caller. */
  get hints(): Hint {
    return this.#hints;
  }
}

export interface Fix {
  type: "command" | "text";
  text: string;
}

/** In stored records and JSON output, a hint that is only a command has the form "Run: COMMAND". */
export function parseHint(hint: string): Fix {
  return hint.startsWith("Run: ")
    ? { type: "command", text: hint.slice("Run: ".length) }
    : { type: "text", text: hint };
}

export function readErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a failed system call, such as ENOENT. */
export function readErrno(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Whether a write failed, itself or as the cause of this error, for lack of space or quota. */
export function isDiskFull(error: unknown): boolean {
  const failure = error instanceof UsageError ? error.cause : error;
  return ["ENOSPC", "EDQUOT"].includes(readErrno(failure) ?? "");
}
