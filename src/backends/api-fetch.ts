import type { Environment } from "../contracts/host.js";
import { isLoopback } from "./api-endpoint.js";

/** Node's own fetch ignores the proxy variables. undici is loaded only for those who set one. */
async function sendByProxy(url: string, init: RequestInit, env: Environment): Promise<Response> {
  const { EnvHttpProxyAgent, fetch } = await import("undici");
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? "",
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? "",
    noProxy: env.no_proxy ?? env.NO_PROXY ?? "",
  });
  init.signal?.addEventListener("abort", () => void dispatcher.destroy().catch(() => {}), { once: true });
  const { method, signal } = init;
  const headers = [...new Headers(init.headers)];
  const body = typeof init.body === "string" ? init.body : undefined;
  const reply = await fetch(url, { method, headers, body, signal, redirect: "manual", dispatcher });
  return new Response(reply.body, { status: reply.status, statusText: reply.statusText, headers: [...reply.headers] });
}

/**
 * Sends a request to a model service; abort `init.signal` when done with it. Redirects are not followed, since the
 * key would follow them. `onBytes` hears of each piece of the body before its reader does.
 */
export async function sendToService(
  url: string,
  init: RequestInit,
  env: Environment,
  onBytes: (count: number) => void,
): Promise<Response> {
  const proxied = !isLoopback(new URL(url)) && (env.https_proxy || env.HTTPS_PROXY || env.http_proxy || env.HTTP_PROXY);
  const response = await (proxied ? sendByProxy(url, init, env) : fetch(url, { ...init, redirect: "manual" }));
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      onBytes(chunk.length);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
}
