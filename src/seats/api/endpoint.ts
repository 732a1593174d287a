import type { Environment } from "../../base/host.js";
import type { SeatError } from "../events.js";
import { type ApiSeat, apiSeatSchema } from "../schemas/api.js";
import { seatError } from "../seat-error.js";
import { findProxy, type ProxySetting } from "./proxy.js";

const VENDORS = {
  anthropic: { url: "https://api.anthropic.com", urlVariable: "ANTHROPIC_BASE_URL", keyVariable: "ANTHROPIC_API_KEY" },
  openai: { url: "https://api.openai.com/v1", urlVariable: "OPENAI_BASE_URL", keyVariable: "OPENAI_API_KEY" },
};

export interface Endpoint {
  /** Without a final slash. */
  url: string;
  key: string | undefined;
  keyVariable: string | undefined;
  proxy: ProxySetting | undefined;
  /** Why no request can succeed. */
  problem: SeatError | undefined;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** A vendor's key goes to an address of the seat's own only if the seat names its variable. */
export function findKeyVariable(seat: ApiSeat): string | undefined {
  return seat.api_key_env ?? (seat.base_url ? undefined : VENDORS[seat.api].keyVariable);
}

function keyProblem(variable: string, key: string | undefined): SeatError | undefined {
  const hint = `Put the service's key in ${variable}, or name another variable in the seat's api_key_env.`;
  if (!key) return seatError("not_logged_in", `${variable} is not set.`, hint);
  // fetch would quote such a key in its error.
  if (/[^!-~]/.test(key)) return seatError("not_logged_in", `${variable} holds characters that no key has.`, hint);
  return undefined;
}

/** The value is left out, since it may hold a password. */
function proxyProblem(proxy: ProxySetting | undefined): SeatError | undefined {
  if (!proxy || proxy.url) return undefined;
  const hint = "Unset it, or use HOST:PORT, or an http, https, socks5 or socks5h address.";
  return seatError("network", `${proxy.variable} is not a proxy address that can be used.`, hint);
}

export function resolveEndpoint(seat: ApiSeat, env: Environment): Endpoint {
  const { urlVariable, url: vendorUrl } = VENDORS[seat.api];
  const base = (seat.base_url ?? (env[urlVariable]?.trim() || vendorUrl)).replace(/\/+$/, "");
  // Anthropic's own clients take the address without the version, and users copy either form.
  const url = seat.api === "anthropic" && !base.endsWith("/v1") ? `${base}/v1` : base;
  const keyVariable = findKeyVariable(seat);
  const key = keyVariable && env[keyVariable]?.trim();
  const badUrl = apiSeatSchema.shape.base_url.safeParse(url).error?.issues[0]?.message;
  if (badUrl) {
    const problem = seatError("network", `${urlVariable} is not a usable address.`, `Unset it, or ${badUrl}.`);
    return { url, key, keyVariable, proxy: undefined, problem };
  }
  const proxy = isLoopback(new URL(url)) ? undefined : findProxy(new URL(url), env);
  const problem = (keyVariable === undefined ? undefined : keyProblem(keyVariable, key)) ?? proxyProblem(proxy);
  return { url, key, keyVariable, proxy, problem };
}
