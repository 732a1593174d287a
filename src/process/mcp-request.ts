import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { withDeadline } from "../base/deadline.js";

/** The longest that a timer can wait. The SDK's own cannot be switched off, and counts time spent suspended. */
const NEVER_MS = 2 ** 31 - 1;

/** Makes one request of an MCP client, under our deadline in place of the SDK's. */
export function requestWithin<Value>(
  limitMs: number,
  request: (options: RequestOptions) => Promise<Value>,
  signal?: AbortSignal,
): Promise<Value> {
  // The SDK never takes its listener off a signal, so each request gets one of its own.
  return withDeadline(limitMs, (timeUp) =>
    request({ signal: signal ? AbortSignal.any([signal, timeUp]) : timeUp, timeout: NEVER_MS }),
  );
}
