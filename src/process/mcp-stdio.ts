import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import { formatJsonLine } from "../base/json-lines.js";
import { type Child, startChild } from "./child.js";
import { createJsonLines } from "./json-lines.js";
import type { Launch } from "./launch.js";
import { DRAIN_MS, within } from "./output.js";

const STDERR_CHARS = 1000;

/** The SDK's own transport ends only the first process, and nothing at all if we are killed. */
export class ChildTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** The end of what the server wrote there, which explains a failed start. */
  stderr = "";
  private child: Child | undefined;

  constructor(private readonly launch: Launch) {}

  async start(): Promise<void> {
    const child = startChild(this.launch);
    this.child = child;
    const lines = createJsonLines({
      onValue: (value) => {
        const message = JSONRPCMessageSchema.safeParse(value).data;
        if (message) this.onmessage?.(message);
      },
    });
    child.stdout.on("data", lines.write);
    child.stderr.on("data", (chunk: Buffer) => {
      this.stderr = (this.stderr + chunk.toString()).slice(-STDERR_CHARS);
    });
    const drained = new Promise((resolve) => child.stderr.once("close", resolve));
    void child.exited.then(() => within(DRAIN_MS, drained)).then(() => this.onclose?.());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(formatJsonLine(message));
  }

  async close(): Promise<void> {
    await this.child?.stop();
  }
}
