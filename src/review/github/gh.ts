// GitHub through the user's own gh, which holds the login and knows the hosts and proxies.
import * as z from "zod";
import { UsageError, type UsageErrorCode } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { parseJson } from "../../base/json.js";
import { clip, oneLine } from "../../base/text.js";
import { type Captured, capture } from "../../process/capture.js";
import { findProgram } from "../../process/executable.js";

export interface GhCaller {
  host: Host;
  signal?: AbortSignal | undefined;
}

/** A request that failed. `status` is GitHub's HTTP status, if it answered. */
export class GitHubError extends UsageError {
  constructor(
    code: UsageErrorCode,
    message: string,
    hint: string,
    readonly status?: number,
  ) {
    super(code, message, hint);
  }
}

const TIMEOUT_MS = 120_000;
const MAX_OUTPUT_BYTES = 200_000_000;
const EXIT_NOT_LOGGED_IN = 4;
/** These would colour, lay out or add to what gh prints. */
const DISTORTING_VARIABLES = /^(?:GH_FORCE_TTY|CLICOLOR_FORCE|GH_DEBUG|DEBUG)$/;
const LOG_IN = "Log in with gh auth login, or set GH_TOKEN.";
const HINTS: Record<number, string> = {
  401: LOG_IN,
  403: "Check gh auth status. In GitHub Actions, reading needs contents: read, and posting pull-requests: write.",
  404: "Check the address, and that the account in gh auth status can see the repository.",
};

const refusalSchema = z.object({ errors: z.array(z.union([z.string(), z.object({ message: z.string() })])) });

function explainFailure({ ending, stdout, stderr }: Captured, doing: string): GitHubError {
  const fail = (reason: string, hint: string, status?: number): GitHubError =>
    new GitHubError(status === 404 ? "not_found" : "refused", `gh could not ${doing}: ${reason}`, hint, status);
  if (ending === "timeout") return fail(`no answer after ${TIMEOUT_MS / 1000} s`, "Check the network, and try again.");
  if (ending === "cancelled") return fail("it was interrupted", "Try again.");
  if (ending === "output_limit") return fail("the answer is too large", "Check out the branch, and review it there.");
  if (ending.code === EXIT_NOT_LOGGED_IN) return fail("it is not logged in", LOG_IN);
  const status = Number(/\bHTTP (\d{3})\b/.exec(stderr)?.[1]) || undefined;
  // gh's own line often says only "Validation Failed". The cause is in the body.
  const causes = (refusalSchema.safeParse(parseJson(stdout)).data?.errors ?? [])
    .map((error) => (typeof error === "string" ? error : error.message))
    .filter((cause) => !stderr.includes(cause));
  const reason = clip(oneLine([stderr.replace(/^gh: /gm, ""), ...causes].join(" ")), 400) || "it gave no reason";
  if (/rate limit/i.test(reason)) return fail(reason, "Wait until the limit resets, and try again.", status);
  const otherwise = status ? "Try again once that is resolved." : "Check that gh pr view works here, or give the URL.";
  return fail(reason, HINTS[status ?? 0] ?? otherwise, status);
}

/** Runs gh, which must print one JSON value a line. `doing` completes "gh could not". */
export async function runGh<Schema extends z.ZodType>(
  { args, doing, input }: { args: string[]; doing: string; input?: string },
  schema: Schema,
  { host, signal }: GhCaller,
): Promise<z.output<Schema>[]> {
  const gh = findProgram("gh", host);
  if (!gh) {
    const hint = "Install it from https://cli.github.com, and log in with gh auth login.";
    throw new GitHubError("unsupported", "A pull request needs gh, the GitHub CLI, which is not on PATH.", hint);
  }
  const inherited = Object.entries(host.env).filter(([name]) => !DISTORTING_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1" };
  const result = await capture(
    { command: gh.command, args: [...gh.leadingArgs, ...args], cwd: host.cwd, env },
    { timeoutMs: TIMEOUT_MS, maxBytes: MAX_OUTPUT_BYTES, input, signal },
  );
  if (!result.ok) throw explainFailure(result, doing);
  const values = z.array(schema).safeParse(result.stdout.split("\n").filter(Boolean).map(parseJson));
  if (values.success) return values.data;
  throw new GitHubError(
    "unsupported",
    `gh could not ${doing}: its answer cannot be read.`,
    "Update gh, and try again.",
  );
}
