import { formatJsonLine } from "../../base/json-lines.js";
import { type DemoFormat, PARTS } from "./script.js";

function jsonLines(...values: unknown[]): string {
  return values.map(formatJsonLine).join("");
}

const WRITERS: Record<DemoFormat, (text: string) => string> = {
  text: (text) => `${text}\n`,
  "claude-json": (text) => jsonLines({ type: "result", subtype: "success", is_error: false, result: text }),
  "codex-jsonl": (text) =>
    jsonLines({ type: "item.completed", item: { type: "agent_message", text } }, { type: "turn.completed" }),
  "kimi-jsonl": (text) => jsonLines({ role: "assistant", content: text }),
};

/** What the demo's seat `id` prints for a prompt, in its format, and how long it pretends to think first. */
export function scriptedReply(
  id: string | undefined,
  prompt: string,
): { answer: string; output: string; delayMs: number } {
  const part = PARTS.find((candidate) => candidate.id === id);
  if (!part) throw new Error(`The demo has no seat ${id}.`);
  const blocks = [...prompt.matchAll(/<<<BEGIN (Peer \w) \w+>>>([\s\S]*?)<<<END/g)];
  const labelOf = (peer: string): string => {
    const motto = PARTS.find((candidate) => candidate.id === peer)?.motto ?? "";
    return blocks.find(([, , text]) => text?.includes(motto))?.[1] ?? "A peer";
  };
  const answer = blocks.length > 0 ? part.second(labelOf) : part.first;
  return { answer, output: WRITERS[part.format](answer), delayMs: part.thinkingMs };
}
