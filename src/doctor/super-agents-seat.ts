import * as z from "zod";
import type { Host } from "../base/host.js";
import { within } from "../process/output.js";
import { createTempFolder } from "../process/temp-folder.js";
import type { SeatError } from "../seats/events.js";
import { lenient } from "../seats/parsing/content.js";
import type { SuperAgentsSeat } from "../seats/schemas/thread.js";
import { toolWarnings } from "../seats/super-agents/backend.js";
import { buildServerCommand } from "../seats/super-agents/launch.js";
import { APP_SERVER_HINT, Server, toFailure } from "../seats/super-agents/server.js";
import type { Check } from "./check.js";

const LIMIT_MS = 30_000;
const BY_HAND = "Run the seat's command by hand to see why.";

const words = lenient(z.string());
const statusSchema = z.object({ ready: z.boolean(), backend: words, lastConnectionError: words, sdkError: words });

function problem(name: string, { message, hint }: Omit<SeatError, "code">): Check {
  return { name, status: "problem", message, hint };
}

async function checkBackend(server: Server): Promise<Check> {
  await server.connect();
  const { ready, backend = "its backend", ...errors } = await server.call("codex_app_server_status", {}, statusSchema);
  if (ready) return { name: "backend", status: "ok", message: `${backend} is ready` };
  const message = `${backend} is not ready: ${errors.sdkError ?? errors.lastConnectionError ?? "no reason was given"}`;
  return problem("backend", { message, hint: errors.sdkError ? 'Install "super-agents[claude]".' : APP_SERVER_HINT });
}

/** Starts the server and asks whether its backend is ready, which makes no thread and calls no model. */
export async function checkSuperAgentsSeat(seat: SuperAgentsSeat, host: Host): Promise<Check[]> {
  const command = buildServerCommand(seat, { host });
  if ("code" in command) return [problem("path", command)];
  const folder = createTempFolder(host.env);
  const server = new Server({ ...command, cwd: folder.path });
  const asking = checkBackend(server).catch((error: unknown) => {
    const { message, hint } = toFailure(error).error;
    return problem("server", { message, hint: server.hasEnded ? BY_HAND : hint });
  });
  const readiness = await within(LIMIT_MS, asking);
  await server.close();
  folder.remove();
  return [
    { name: "path", status: "ok", message: command.command },
    readiness ?? problem("server", { message: "it does not reply", hint: BY_HAND }),
    ...toolWarnings(seat).map((message): Check => ({ name: "tools", status: "warning", message })),
  ];
}
