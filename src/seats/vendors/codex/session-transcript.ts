import { join } from "node:path";
import * as z from "zod";
import { findHomeFolder } from "../../../base/home.js";
import { readJsonLines } from "../../../base/json-lines.js";
import { lenient } from "../../parsing/content.js";
import { listNames, type TranscriptEntry, type TranscriptFormat } from "../../session/transcript.js";

const words = lenient(z.string());

const lineSchema = z.object({
  type: z.enum(["session_meta", "turn_context", "event_msg"]),
  timestamp: words,
  payload: z.object({
    type: words,
    cwd: words,
    model: words,
    source: lenient(z.object({ subagent: z.unknown().refine(Boolean) })),
    message: words,
    last_agent_message: words,
    error: z.unknown().optional(),
    item: lenient(z.object({ type: z.string(), content: z.array(z.object({ text: words })) })),
  }),
});
const nameSchema = z.object({ id: z.string(), thread_name: z.string() });

function readEntry(value: unknown): TranscriptEntry | undefined {
  const line = lineSchema.safeParse(value).data;
  if (!line) return undefined;
  const { timestamp: at, payload } = line;
  const { cwd, model, source, item } = payload;
  if (line.type !== "event_msg") return { at, cwd, model, isNested: source !== undefined };
  // Older versions write a message as an event of its own, and newer ones as a completed item.
  const text = payload.message ?? item?.content.flatMap((part) => part.text ?? []).join("\n");
  switch (payload.type === "item_completed" ? item?.type : payload.type) {
    case "user_message":
    case "UserMessage":
      return { at, prompt: text };
    case "agent_message":
    case "AgentMessage":
      return { at, answer: text };
    case "task_complete":
      return { at, answer: payload.last_agent_message, ending: payload.error ? "failed" : "completed" };
    case "turn_aborted":
      return { at, ending: "cancelled" };
    default:
      return undefined;
  }
}

/** Read from Codex's files rather than its `thread/list`, so that a listing starts no program. */
export const codexTranscripts: TranscriptFormat = {
  listFiles(host) {
    const home = host.env.CODEX_HOME || join(findHomeFolder(host), ".codex");
    const named = readJsonLines(join(home, "session_index.jsonl")).values.flatMap(
      (value) => nameSchema.safeParse(value).data ?? [],
    );
    const names = new Map(named.map(({ id, thread_name }) => [id, thread_name]));
    return listNames(join(home, "sessions"), { recursive: true }).flatMap((name) => {
      const id = /rollout-.*-([\da-f-]{36})\.jsonl$/.exec(name)?.[1];
      return id ? [{ id, path: join(home, "sessions", name), name: names.get(id) }] : [];
    });
  },
  readEntry,
};
