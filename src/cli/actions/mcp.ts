import { confinedHost } from "../../app/confinement.js";
import { UsageError } from "../../contracts/errors.js";
import { currentHost } from "../../contracts/host.js";
import { consultationTools } from "../../mcp/consultation/toolset.js";
import { serve } from "../../mcp/server.js";
import type { McpFlags } from "../commands/mcp.js";
import { tell, tolerant } from "../print.js";

export async function mcp(flags: McpFlags): Promise<void> {
  const host = confinedHost(flags, currentHost());
  if (flags.allowWrite && !flags.threads) {
    throw new UsageError("bad_usage", "--allow-write applies to threads only.", "Add --threads, or leave it out.");
  }
  const toolsets = [consultationTools(host)];
  if (flags.threads) toolsets.push((await import("../../mcp/threads/toolset.js")).threadTools(host, flags));
  if (process.stdin.isTTY) tell("This is a server for a host agent to start; see docs/hosts.md. Ctrl-C ends it.");
  await serve(toolsets, { input: process.stdin, output: tolerant(process.stdout), warn: tell });
}
