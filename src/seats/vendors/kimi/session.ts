// Two things that Kimi Code does over ACP which would otherwise break our promises.
import { open, readFile, writeFile } from "node:fs/promises";
import { basename, isAbsolute, join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { RequestPermissionRequest, WriteTextFileRequest } from "@agentclientprotocol/sdk";
import * as z from "zod";
import { findHomeFolder } from "../../../base/home.js";
import type { Host } from "../../../base/host.js";
import { createJsonLines } from "../../../process/json-lines.js";
import type { Failed } from "../../events.js";
import { lenient } from "../../parsing/content.js";
import { failureFrom } from "../../parsing/failure.js";
import { openAcp, type WriteGate } from "../../session/acp.js";
import { extractCallText } from "../../session/acp-turn.js";
import { isAccepted, type Link, type Listener, type Session, type SessionOptions } from "../../session/driver.js";

const LOG_WAIT_MS = 3000;
const LOG_TAIL_BYTES = 256_000;

const indexSchema = z.object({ sessionId: z.string(), sessionDir: z.string() });
const endedSchema = z.object({
  type: z.literal("turn.ended"),
  time: z.number(),
  reason: z.string(),
  error: lenient(z.object({ code: lenient(z.string()), message: z.string() })),
});

async function parseRecords<Schema extends z.ZodType>(bytes: Buffer, schema: Schema): Promise<z.infer<Schema>[]> {
  const records: z.infer<Schema>[] = [];
  const lines = createJsonLines({
    onValue(value) {
      const parsed = schema.safeParse(value);
      if (parsed.success) records.push(parsed.data);
    },
  });
  lines.write(bytes);
  lines.end();
  return records;
}

async function readTail(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    const position = Math.max(0, (await file.stat()).size - LOG_TAIL_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(LOG_TAIL_BYTES), position });
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/**
 * Kimi ends a prompt with `end_turn` even when its model call failed, so that half an answer passes for a whole one.
 * Only its session's log says so, a moment later. Where there is no such log, its word stands.
 */
export async function findLoggedFailure(host: Host, sessionId: string, since: number): Promise<Failed | undefined> {
  const home = host.env.KIMI_CODE_HOME || join(findHomeFolder(host), ".kimi-code");
  try {
    const index = await parseRecords(await readFile(join(home, "session_index.jsonl")), indexSchema);
    const folder = index.findLast((entry) => entry.sessionId === sessionId)?.sessionDir;
    for (const deadline = Date.now() + LOG_WAIT_MS; folder && Date.now() < deadline; await sleep(20)) {
      const endings = await parseRecords(await readTail(join(folder, "agents", "main", "wire.jsonl")), endedSchema);
      const ended = endings.findLast(({ time }) => time >= since);
      if (!ended) continue;
      const reason = [ended.error?.code, ended.error?.message].filter(Boolean).join(": ") || "Its turn failed.";
      return ended.reason === "failed" ? failureFrom(reason, "provider_error") : undefined;
    }
  } catch {
    // Another version, or another program of the same name.
  }
  return undefined;
}

/**
 * Inside a git work tree Kimi edits files without asking, in any mode. It does hand its writes to a client that offers
 * to make them, so a read-only thread asks here.
 */
export class KimiWriteGate implements WriteGate {
  /** Edits that the user has accepted when Kimi did ask, which must not be put to them again. */
  private accepted: string[] = [];

  constructor(
    private readonly cwd: string,
    private readonly listener: Listener,
  ) {}

  noteAccepted({ toolCall }: RequestPermissionRequest): void {
    if (toolCall.title === "Write" || toolCall.title === "Edit") this.accepted.push(extractCallText(toolCall));
  }

  forgetAccepted(): void {
    this.accepted = [];
  }

  async write(params: WriteTextFileRequest): Promise<void> {
    const { path, content } = params;
    const approval = this.accepted.findIndex((asked) => asked.endsWith(basename(path)));
    const fromCwd = relative(this.cwd, path);
    // Elsewhere it asks by itself, except for its own plans.
    const isElsewhere = /^\.\.[\\/]/.test(fromCwd) || isAbsolute(fromCwd);
    if (approval !== -1) this.accepted.splice(approval, 1);
    else if (!isElsewhere) {
      const reply = await this.listener.ask({ method: "fs/write_text_file", params, summary: `Write: ${path}` });
      if (!isAccepted(reply)) throw new Error("The user did not allow this.");
    }
    await writeFile(path, content);
  }
}

export function openKimi(link: Link, options: SessionOptions): Promise<Session> {
  const { host, settings, listener } = options;
  return openAcp(link, options, {
    writeGate: settings.sandbox === "read-only" ? new KimiWriteGate(host.cwd, listener) : undefined,
    findHiddenFailure: (sessionId, since) => findLoggedFailure(host, sessionId, since),
  });
}
