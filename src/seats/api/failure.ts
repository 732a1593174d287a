import { AISDKError, APICallError } from "@ai-sdk/provider";
import * as z from "zod";
import { readErrno, type SeatErrorCode } from "../../base/errors.js";
import type { ModelFailure } from "../loop/model.js";
import { findCause } from "../parsing/causes.js";
import { failureFrom } from "../parsing/failure.js";
import { hasUsualHint, seatError } from "../seat-error.js";
import { type Endpoint, isLoopback } from "./endpoint.js";
import { describeError } from "./service-error.js";

const CODE_OF_STATUS: Record<number, SeatErrorCode> = {
  401: "not_logged_in",
  402: "rate_limited",
  403: "not_logged_in",
  413: "prompt_too_large",
  429: "rate_limited",
};

/** Waiting will not help. "Quota" alone proves nothing: Google and Alibaba call a limit for one minute that too. */
const SPENT =
  /insufficient.(?:quota|balance|credits?|funds)|credit balance|exceeded_current_quota|out of credits?|(?:usage|spend(?:ing)?|daily|weekly|monthly).limit|per.?day|quota (?:is |has been )?(?:exhausted|used up)|余额不足|欠费/i;

const PROXY_REFUSED = /^Proxy response \(4\d\d\)|authentication failed|no acceptable auth/i;

const streamErrorSchema = z.object({ message: z.string(), type: z.string().nullish() });

function listCauses(error: unknown): Error[] {
  return error instanceof Error ? [error, ...listCauses(error.cause)] : [];
}

/** The name is unknown, its certificate is not trusted, or a server on this machine was never started. */
export function isNothingThere(error: unknown, { url }: Endpoint): boolean {
  return listCauses(error).some((cause) => {
    const code = String(readErrno(cause));
    return /^ENOTFOUND$|CERT|SIGNATURE|^ERR_SSL/.test(code) || (code === "ECONNREFUSED" && isLoopback(new URL(url)));
  });
}

function readRetryAfterMs(headers: Record<string, string> = {}): number | undefined {
  const { "retry-after-ms": exact, "retry-after": header = "" } = headers;
  if (exact && Number(exact) >= 0) return Number(exact);
  const milliseconds = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(milliseconds) ? undefined : Math.max(0, milliseconds);
}

function chooseHint(
  code: SeatErrorCode,
  status: number | undefined,
  { keyVariable, url, proxy }: Endpoint,
): string | undefined {
  if (code === "not_logged_in") {
    return keyVariable ? `Check the key in ${keyVariable}.` : "Name the key's variable in the seat's api_key_env.";
  }
  if (code === "network" && proxy) return `Check the proxy in ${proxy.variable}, NO_PROXY, and that ${url} is running.`;
  if (code === "network") return `Check that ${url} is running and can be reached, and any proxy settings.`;
  if (code === "unparseable" || (status !== undefined && (status === 404 || status < 400))) {
    const version = new URL(url).pathname === "/" ? " Most end in /v1." : "";
    return `Check the seat's model, and that ${url} is the right base_url for its api.${version}`;
  }
  return undefined;
}

interface ErrorFacts {
  reason: string;
  /** What the status or the kind of error implies; without it, the wording decides. */
  code?: SeatErrorCode | undefined;
  status?: number;
  transient: boolean;
}

function readRefusal({ message, responseBody = "" }: APICallError, status: number): ErrorFacts {
  return {
    reason: `HTTP ${status}: ${describeError(responseBody) || message}`,
    code: status >= 500 ? "provider_error" : CODE_OF_STATUS[status],
    status,
    transient: (status >= 500 || status === 408 || status === 429) && !SPENT.test(responseBody),
  };
}

function read(error: unknown, { url }: Endpoint): ErrorFacts {
  if (APICallError.isInstance(error) && error.statusCode !== undefined && error.statusCode >= 300) {
    return readRefusal(error, error.statusCode);
  }
  const root = listCauses(error).at(-1);
  if (root && listCauses(error).some((cause) => /^(fetch failed|terminated|Cannot connect)/.test(cause.message))) {
    const reason = `The connection to ${new URL(url).host} failed: ${root.message || readErrno(root)}`;
    return { reason, code: "network", transient: !PROXY_REFUSED.test(root.message) };
  }
  if (AISDKError.isInstance(error) && !APICallError.isInstance(error)) {
    return { reason: `Its reply could not be read: ${error.message}`, code: "unparseable", transient: false };
  }
  const sent = streamErrorSchema.safeParse(error).data;
  const reason = sent ? [sent.type !== "error" && sent.type, sent.message].filter(Boolean).join(": ") : String(error);
  return { reason, transient: /overloaded|server_error|api_error|rate.limit/i.test(reason) && !SPENT.test(reason) };
}

/** Any error of a provider, whether thrown or sent down its stream, in the terms of every other seat. */
export function toModelFailure(error: unknown, endpoint: Endpoint): ModelFailure {
  const { reason, code: reported, status, transient } = read(error, endpoint);
  // Some services quote the key that they reject.
  const safe = endpoint.key ? reason.replaceAll(endpoint.key, "[masked:key]") : reason;
  const worded = failureFrom(safe, "provider_error", reported).error;
  const { code, message } = worded;
  return {
    error: hasUsualHint(worded) ? seatError(code, message, chooseHint(code, status, endpoint)) : worded,
    transient: transient && !findCause(message)?.certain,
    retryAfterMs: APICallError.isInstance(error) ? readRetryAfterMs(error.responseHeaders) : undefined,
  };
}
