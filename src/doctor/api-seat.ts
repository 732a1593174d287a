import { connect } from "node:net";
import type { Host } from "../base/host.js";
import { isLoopback, resolveEndpoint } from "../seats/api/endpoint.js";
import type { ApiSeat } from "../seats/schemas/api.js";
import type { Check } from "./check.js";

const CONNECT_LIMIT_MS = 5000;

function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  const socket = connect({
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port || (protocol === "https:" ? 443 : 80)),
  });
  return new Promise<boolean>((resolve) => {
    socket.once("connect", () => resolve(true)).once("error", () => resolve(false));
    socket.setTimeout(CONNECT_LIMIT_MS, () => resolve(false));
  }).finally(() => socket.destroy());
}

/** Only a server on this machine is tried: without --live, doctor sends nothing anywhere. */
async function checkService(address: string, sendsKey: boolean): Promise<Check> {
  const url = new URL(address);
  if (isLoopback(url) && !(await isListening(url))) {
    const hint = "Start the server, or correct the seat's base_url.";
    return { name: "service", status: "problem", message: `nothing is listening at ${address}`, hint };
  }
  if (isLoopback(url) || url.protocol === "https:" || !sendsKey)
    return { name: "service", status: "ok", message: address };
  return { name: "service", status: "warning", message: `the key goes to ${address} unencrypted`, hint: "Use https." };
}

export async function checkApiSeat(seat: ApiSeat, host: Host): Promise<Check[]> {
  const { url, keyVariable, problem } = resolveEndpoint(seat, host.env);
  if (problem) {
    const name = problem.code === "not_logged_in" ? "key" : "service";
    return [{ name, status: "problem", message: problem.message, hint: problem.hint }];
  }
  return [
    { name: "key", status: "ok", message: keyVariable ? `${keyVariable} is set` : "none is sent" },
    await checkService(url, keyVariable !== undefined),
  ];
}
