import { resolve } from "node:path";
import * as z from "zod";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { checked } from "../config/check.js";
import { parseDocument } from "../config/document.js";
import { readBytes, type TextSource } from "../config/text-file.js";
import type { McpServer, RunOptions } from "../seats/agent.js";
import { findConversation } from "./conversations.js";
import { chooseSeat } from "./model-seat.js";
import { mcpServersSchema } from "./options.js";

function readJson<Schema extends z.ZodType>(schema: Schema, path: string, role: string, host: Host): z.output<Schema> {
  const source: TextSource = {
    name: resolve(host.cwd, expandHome(path, host)),
    role,
    code: "bad_usage",
    maxBytes: 1_000_000,
  };
  return checked(schema, parseDocument(readBytes(source), source));
}

export function readOutputSchema(path: string, host: Host): Record<string, unknown> {
  return readJson(z.record(z.string(), z.unknown()), path, "schema", host);
}

/** The format that most MCP clients share. */
export function readMcpConfig(path: string, host: Host): Record<string, McpServer> {
  return readJson(z.object({ mcpServers: mcpServersSchema }), path, "MCP config", host).mcpServers;
}

/** The seat for a command line that names none: that of the conversation which it goes on with. */
function findImpliedSeat(conversation: string | undefined, host: Host): string {
  const spec = conversation === undefined ? undefined : findConversation(host, conversation).seat_spec;
  if (spec !== undefined) return spec;
  throw new UsageError(
    "bad_usage",
    "There is no seat to do the task.",
    "Add --seat claude, --seat codex or an API seat such as --seat ollama:qwen3",
  );
}

export function listSeats(
  { seat: seats, model, resume, fork }: { seat?: string[]; model?: string } & Pick<RunOptions, "resume" | "fork">,
  host: Host,
): string[] {
  if (model !== undefined) return [chooseSeat({ seat: seats?.[0], model })];
  return seats ?? [findImpliedSeat(resume ?? fork, host)];
}
