import type { Environment } from "../../base/host.js";
import { isLoopback } from "./endpoint.js";

/**
 * Sends a request to a model service; abort `init.signal` when done with it. Redirects are not followed, since the
 * key would follow them. `onBytes` is called with each piece of the body before its reader gets it.
 */
export async function sendToService(
  url: string,
  init: RequestInit,
  env: Environment,
  onBytes: (count: number) => void,
): Promise<Response> {
  const proxied = !isLoopback(new URL(url)) && (env.https_proxy || env.HTTPS_PROXY || env.http_proxy || env.HTTP_PROXY);
  const response = proxied
    ? await (await import("./proxy.js")).sendByProxy(url, init, env)
    : await fetch(url, { ...init, redirect: "manual" });
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      onBytes(chunk.length);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
}
