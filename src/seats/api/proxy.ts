import { BlockList, isIP } from "node:net";
import type { Environment } from "../../base/host.js";

export interface ProxySetting {
  variable: string;
  /** Undefined when the variable's value is no address that can be used. */
  url: URL | undefined;
  /** The hosts that are reached directly, as NO_PROXY lists them. undici matches names against it. */
  exempt: string;
}

const HTTP = ["http_proxy", "HTTP_PROXY"];
const ALL = ["all_proxy", "ALL_PROXY"];
/**
 * curl's order. Unlike curl, https falls back on the proxy for http. undici's own reading skips ALL_PROXY, and
 * proxy-from-env reads only process.env and takes HTTPS_PROXY=host:port for a proxy that speaks TLS.
 */
const VARIABLES = { http: [...HTTP, ...ALL], https: ["https_proxy", "HTTPS_PROXY", ...ALL, ...HTTP] };

function parseProxyUrl(value: string): URL | undefined {
  // undici always leaves names for the proxy to resolve, which is what the "h" asks for.
  const text = value.includes("://") ? value.replace(/^socks5h:/i, "socks5:") : `http://${value}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.hostname && /^(https?|socks5?):$/.test(url.protocol) ? url : undefined;
}

/** curl also takes ranges such as 10.0.0.0/8 in NO_PROXY, and undici does not. */
function isInExemptRange(hostname: string, exempt: string): boolean {
  const address = hostname.replace(/^\[|\]$/g, "");
  const version = isIP(address);
  if (version === 0) return false;
  const [family, maxBits] = version === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  const ranges = new BlockList();
  for (const entry of exempt.split(/[\s,]+/)) {
    const [network = "", bits = String(maxBits)] = entry.split("/");
    if (isIP(network) === version && /^\d+$/.test(bits) && Number(bits) <= maxBits) {
      ranges.addSubnet(network, Number(bits), family);
    }
  }
  return ranges.check(address, family);
}

/** The proxy that the environment names for this address. An empty variable counts as unset. */
export function findProxy({ protocol, hostname }: URL, env: Environment): ProxySetting | undefined {
  const variable = VARIABLES[protocol === "https:" ? "https" : "http"].find((name) => env[name]?.trim());
  const exempt = (env.no_proxy || env.NO_PROXY || "").trim();
  if (!variable || isInExemptRange(hostname, exempt)) return undefined;
  return { variable, url: parseProxyUrl(env[variable]?.trim() ?? ""), exempt };
}
