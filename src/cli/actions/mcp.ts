import { UsageError } from "../../base/errors.js";
import { currentHost } from "../../base/host.js";
import { confinedHost } from "../../mcp/confinement.js";
import { consultationTools } from "../../mcp/consultation/toolset.js";
import { serve } from "../../mcp/server.js";
import { tell, tolerant } from "../print.js";

export interface McpFlags {
  root?: string;
  config?: string;
  threads?: boolean;
  allowWrite?: boolean;
}

export async function mcp(flags: McpFlags): Promise<void> {
  const host = confinedHost(flags, currentHost());
  if (flags.allowWrite && !flags.threads) {
    throw new UsageError("bad_usage", "--allow-write applies to threads only.", "Add --threads, or leave it out.");
  }
  const toolsets = [consultationTools(host)];
  if (flags.threads) {
    const { threadTools } = await import("../../mcp/threads/toolset.js");
    toolsets.push(await threadTools(host, flags, tell));
  }
  if (process.stdin.isTTY) tell("This is a server for a host agent to start; see docs/hosts.md. Ctrl-C ends it.");
  await serve(toolsets, { input: process.stdin, output: tolerant(process.stdout), warn: tell });
}
