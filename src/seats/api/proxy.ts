import { EnvHttpProxyAgent, fetch } from "undici";
import type { Environment } from "../../base/host.js";

/** Node's own fetch ignores the proxy variables. This module is loaded only for those who set one. */
export async function sendByProxy(url: string, init: RequestInit, env: Environment): Promise<Response> {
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
