import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import * as z from "zod";
import { readErrorMessage } from "../../base/errors.js";
import { parseJson } from "../../base/json.js";
import { clip, oneLine } from "../../base/text.js";
import { VERSION } from "../../base/version.js";
import type { Launch } from "../../process/launch.js";
import { requestWithin } from "../../process/mcp-request.js";
import { ChildTransport } from "../../process/mcp-stdio.js";
import type { Failed } from "../events.js";
import { failureFrom, findReason } from "../parsing/failure.js";
import { failed } from "../seat-error.js";
import { SessionError } from "../session/driver.js";

const REPLY_LIMIT_MS = 60_000;
const DOCTOR_HINT = "superbrain doctor checks the server and its backend.";
export const APP_SERVER_HINT = "Start it, and leave it running: codex app-server --listen unix://";

const resultSchema = z.object({
  content: z.tuple([z.object({ text: z.string() })], z.unknown()),
  isError: z.boolean().optional(),
});

/** The server words its own errors as JSON; its MCP library rejects bad arguments in plain text. */
function parseRefusal(text: string): Failed {
  const reason = z.object({ error: z.string() }).safeParse(parseJson(text)).data?.error ?? text;
  const [unreachable] = /^Codex app-server is not running.*?(?=\. |$)/.exec(reason) ?? [];
  return unreachable ? failed("network", `${unreachable}.`, APP_SERVER_HINT) : failureFrom(reason, "provider_error");
}

export function toFailure(error: unknown): Failed {
  return error instanceof SessionError ? error.failure : failed("exit_failure", readErrorMessage(error), DOCTOR_HINT);
}

/** A Super Agents MCP server, as a child that ends with us. */
export class Server {
  hasEnded = false;
  private readonly client = new Client({ name: "superbrain", version: VERSION });
  private readonly transport: ChildTransport;

  constructor(readonly launch: Launch) {
    this.transport = new ChildTransport(launch);
    this.client.onclose = () => {
      this.hasEnded = true;
    };
  }

  /** Starts it, and refuses one that could not keep a turn read-only: it would ignore the argument in silence. */
  async connect(): Promise<void> {
    await this.request((options) => this.client.connect(this.transport, options));
    const { tools } = await this.request((options) => this.client.listTools(undefined, options));
    if (tools.find(({ name }) => name === "super_agents_start_turn")?.inputSchema.properties?.sandboxPolicy) return;
    const message = "The server has no super_agents_start_turn tool that takes a sandboxPolicy.";
    throw new SessionError(failed("exit_failure", message, "Upgrade super-agents, or correct the seat's command."));
  }

  async call<Reply>(name: string, input: Record<string, unknown>, replySchema: z.ZodType<Reply>): Promise<Reply> {
    const sent = await this.request((options) => this.client.callTool({ name, arguments: input }, undefined, options));
    const result = resultSchema.safeParse(sent).data;
    const text = result?.content[0].text ?? "";
    if (result?.isError) throw new SessionError(parseRefusal(text));
    const reply = replySchema.safeParse(parseJson(text));
    if (reply.success) return reply.data;
    const message = `${name} gave an unexpected reply: ${clip(oneLine(text), 200)}`;
    throw new SessionError(
      failed("unparseable", message, "Use a release of super-agents named in docs/super-agents.md."),
    );
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  /** The SDK says only that the connection closed; the reason is among the server's log lines. */
  private request<Value>(send: (options: RequestOptions) => Promise<Value>): Promise<Value> {
    return requestWithin(REPLY_LIMIT_MS, send).catch((error: unknown) => {
      if (!this.hasEnded) throw error;
      const reason = findReason(this.transport.stderr.replace(/^.* INFO .*$/gm, ""), "");
      throw new Error(`The Super Agents server exited${reason ? `: ${reason}` : "."}`);
    });
  }
}
