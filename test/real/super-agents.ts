import { existsSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished } from "vitest";
import { superAgentsClient } from "../mcp/threads/client.js";
import { type Sandbox, SUPERBRAIN } from "./sandbox.js";

/** What a user of Super Agents keeps running. It ends with the sandbox. */
export async function startAppServer(box: Sandbox): Promise<void> {
  void box.run("codex", ["app-server", "--listen", "unix://"]);
  await expect.poll(() => existsSync(join(box.home, ".codex/app-server-control/app-server-control.sock"))).toBe(true);
}

async function connect(box: Sandbox, command: string, args: string[]) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: box.env, cwd: box.project, stderr: "ignore" }));
  onTestFinished(() => client.close());
  return { ...superAgentsClient(client), tools: (await client.listTools()).tools };
}

export function connectTheirs(box: Sandbox) {
  return connect(box, "super-agents-mcp", []);
}

export function connectOurs(box: Sandbox, ...flags: string[]) {
  onTestFinished(async () => void (await box.superbrain(["thread", "shutdown"])));
  return connect(box, process.execPath, [SUPERBRAIN, "mcp", "--threads", ...flags]);
}
