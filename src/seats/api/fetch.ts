import { unescape as decodeLeniently } from "node:querystring";
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch } from "undici";
import { withoutNodeWarnings } from "../../base/node-warnings.js";
import type { ProxySetting } from "./proxy.js";

/** By default Node gives each of a host's addresses 250 ms, which is less than a distant host's handshake takes. */
const CONNECT = { autoSelectFamilyAttemptTimeout: 2500, timeout: 30_000 };

/** A model may think in silence for longer than undici's five minutes. The call's own limit ends the wait. */
const withoutIdleLimits: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) =>
  dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);

/** undici calls its SOCKS support experimental when the first request is dispatched. */
const withoutNotices: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) =>
  withoutNodeWarnings(() => dispatch(options, handler));

const direct = new Agent({ connect: CONNECT });

function createProxyAgent(url: URL, noProxy: string, signal: AbortSignal | null | undefined): Dispatcher {
  // undici passes a SOCKS login on without decoding it, and takes any `proxyTls` there as a wish for TLS.
  const options = url.protocol.startsWith("socks")
    ? { username: decodeLeniently(url.username), password: decodeLeniently(url.password) }
    : { proxyTls: CONNECT };
  const agent = new EnvHttpProxyAgent({
    httpProxy: url.href,
    httpsProxy: url.href,
    noProxy,
    connect: CONNECT,
    ...options,
  });
  signal?.addEventListener("abort", () => void agent.destroy().catch(() => {}), { once: true });
  return agent;
}

/**
 * Sends a request to a model service; abort `init.signal` when done with it. Redirects are not followed, since the
 * key would follow them. `onBytes` is called with each piece of the body before its reader gets it.
 */
export async function sendToService(
  url: string,
  init: RequestInit,
  proxy: ProxySetting | undefined,
  onBytes: (count: number) => void,
): Promise<Response> {
  const { method, signal } = init;
  const agent = proxy?.url ? createProxyAgent(proxy.url, proxy.exempt, signal) : direct;
  const { body, status, statusText, headers } = await fetch(url, {
    method,
    signal,
    headers: [...new Headers(init.headers)],
    body: typeof init.body === "string" ? init.body : undefined,
    redirect: "manual",
    dispatcher: agent.compose(withoutIdleLimits, withoutNotices),
  });
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      onBytes(chunk.length);
      controller.enqueue(chunk);
    },
  });
  return new Response(body?.pipeThrough(counter), { status, statusText, headers: [...headers] });
}
