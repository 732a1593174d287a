import { AISDKError, APICallError } from "@ai-sdk/provider";
import * as z from "zod";
import { errnoOf, type SeatErrorCode } from "../../base/errors.js";
import type { ModelFailure } from "../loop/model.js";
import { classify, failureFrom } from "../parsing/failure.js";
import { seatError } from "../seat-error.js";
import { type Endpoint, isLoopback } from "./endpoint.js";

const CODE_OF_STATUS: Record<number, SeatErrorCode> = {
  401: "not_logged_in",
  402: "rate_limited",
  413: "prompt_too_large",
  429: "rate_limited",
};

/** llama.cpp's words for it, which no CLI uses. */
const CONTEXT_EXCEEDED = /exceeds the available context size/i;

/** Waiting will not help. "Quota" alone proves nothing: Google and Alibaba call a limit for one minute that too. */
const SPENT =
  /insufficient.(?:quota|balance|credits?|funds)|credit balance|exceeded_current_quota|out of credits?|(?:usage|spend(?:ing)?|daily|weekly|monthly).limit|per.?day|quota (?:is |has been )?(?:exhausted|used up)|余额不足|欠费/i;

const streamErrorSchema = z.object({ message: z.string(), type: z.string().nullish() });

function listCauses(error: unknown): Error[] {
  return error instanceof Error ? [error, ...listCauses(error.cause)] : [];
}

/** The name is unknown, its certificate is not trusted, or a server on this machine was never started. */
export function isNothingThere(error: unknown, { url }: Endpoint): boolean {
  return listCauses(error).some((cause) => {
    const code = String(errnoOf(cause));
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
  { keyVariable, url }: Endpoint,
): string | undefined {
  if (code === "not_logged_in") {
    return keyVariable ? `Check the key in ${keyVariable}.` : "Name the key's variable in the seat's api_key_env.";
  }
  if (code === "network") return `Check that ${url} is running and can be reached, and any proxy settings.`;
  if (code === "unparseable" || (status !== undefined && (status === 404 || status < 400))) {
    const version = new URL(url).pathname === "/" ? " Most end in /v1." : "";
    return `Check the seat's model, and that ${url} is the right base_url for its api.${version}`;
  }
  return undefined;
}

interface ErrorFacts {
  reason: string;
  /** Set where the kind of fault is certain; otherwise the wording decides. */
  code?: SeatErrorCode | undefined;
  status?: number;
  transient: boolean;
}

function codeOfRefusal(status: number, reason: string): SeatErrorCode | undefined {
  if (status >= 500) return "provider_error";
  // Some services send an exhausted quota as 403.
  if (status === 403) return classify(reason, "provider_error") === "rate_limited" ? "rate_limited" : "not_logged_in";
  return CODE_OF_STATUS[status] ?? (CONTEXT_EXCEEDED.test(reason) ? "prompt_too_large" : undefined);
}

function readRefusal({ message, responseBody, data }: APICallError, status: number): ErrorFacts {
  const reason = `HTTP ${status}: ${data ? message : responseBody || message}`;
  return {
    reason,
    code: codeOfRefusal(status, reason),
    status,
    transient: (status >= 500 || status === 408 || status === 429) && !SPENT.test(responseBody ?? ""),
  };
}

function read(error: unknown, { url }: Endpoint): ErrorFacts {
  if (APICallError.isInstance(error) && error.statusCode !== undefined && error.statusCode >= 300) {
    return readRefusal(error, error.statusCode);
  }
  const root = listCauses(error).at(-1);
  if (root && listCauses(error).some((cause) => /^(fetch failed|terminated|Cannot connect)/.test(cause.message))) {
    const reason = `The connection to ${new URL(url).host} failed: ${root.message || errnoOf(root)}`;
    return { reason, code: "network", transient: true };
  }
  if (AISDKError.isInstance(error) && !APICallError.isInstance(error)) {
    return { reason: `Its reply could not be read: ${error.message}`, code: "unparseable", transient: false };
  }
  const sent = streamErrorSchema.safeParse(error).data;
  const reason = sent ? [sent.type, sent.message].filter(Boolean).join(": ") : String(error);
  return { reason, transient: /overloaded|server_error|api_error|rate_limit/i.test(reason) };
}

/** Any error of a provider, whether thrown or sent down its stream, in the terms of every other seat. */
export function toModelFailure(error: unknown, endpoint: Endpoint): ModelFailure {
  const { reason, code: certain, status, transient } = read(error, endpoint);
  // Some services quote the key that they reject.
  const safe = endpoint.key ? reason.replaceAll(endpoint.key, "[masked:key]") : reason;
  const { code: byWording, message } = failureFrom(safe, "provider_error").error;
  const code = certain ?? byWording;
  return {
    error: seatError(code, message, chooseHint(code, status, endpoint)),
    transient,
    retryAfterMs: APICallError.isInstance(error) ? readRetryAfterMs(error.responseHeaders) : undefined,
  };
}
