import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { VERSION } from "../base/version.js";
import { loadConfig } from "../config/config.js";
import { within } from "../process/output.js";
import type { ThreadSeat } from "../seats/schemas/thread.js";
import { openSocketLink } from "../seats/vendors/codex/socket-link.js";
import { reachOwner } from "../threads/connection.js";
import { chooseSeating } from "../threads/seat/backend.js";
import type { Check } from "./check.js";
import { checkCliSeat } from "./cli-seat.js";

const ENDPOINT_LIMIT_MS = 10_000;

async function checkEndpoint(endpoint: string): Promise<Check> {
  const link = openSocketLink(endpoint);
  const replied = new Promise<"replied">((resolve) => link.listen(() => resolve("replied")));
  link.send({ id: 1, method: "initialize", params: { clientInfo: { name: "superbrain", version: VERSION } } });
  const outcome = await within(ENDPOINT_LIMIT_MS, Promise.race([replied, link.ended]));
  await link.close();
  if (outcome === "replied") return { name: "endpoint", status: "ok", message: endpoint };
  const { message, hint } = outcome?.error ?? { message: `${endpoint} does not reply`, hint: "Restart that server." };
  return { name: "endpoint", status: "problem", message, hint };
}

async function checkOwner(host: Host): Promise<Check> {
  const owner = await reachOwner(host);
  owner.close();
  return { name: "threads", status: "ok", message: `the thread owner listens on ${owner.card.address}` };
}

function problem(name: string, error: unknown): Check {
  if (error instanceof UsageError) return { name, status: "problem", message: error.message, hint: error.hint };
  throw error;
}

/** The checks of the seat's program, and that a thread can run here at all. None calls a model. */
export async function checkThreadSeat(seat: ThreadSeat, host: Host): Promise<Check[]> {
  try {
    const { backend, endpoint, warnings } = chooseSeating(seat, { host, config: loadConfig(undefined, host) });
    return [
      ...(endpoint === undefined ? await checkCliSeat(backend.definition, host) : [await checkEndpoint(endpoint)]),
      await checkOwner(host).catch((error: unknown) => problem("threads", error)),
      ...warnings.map((message): Check => ({ name: "tools", status: "warning", message })),
    ];
  } catch (error) {
    return [problem("setup", error)];
  }
}
