import { formatJsonLine } from "../../base/json-lines.js";
import { DEMO_SEATS, type DemoFormat } from "./role.js";
import { SCRIPTS } from "./scripts.js";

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

/** What a demo's seat prints for a prompt, in its format, and how long it pretends to think first. */
export function scriptedReply(
  [id, demo = "vote"]: readonly string[],
  prompt: string,
): { answer: string; output: string; delayMs: number } {
  const roles = Object.entries(SCRIPTS).find(([name]) => name === demo)?.[1] ?? [];
  const role = roles.find((candidate) => candidate.id === id);
  const seat = DEMO_SEATS.find((candidate) => candidate.id === id);
  if (!role || !seat) throw new Error(`The ${demo} demo has no seat ${id}.`);
  const peers = [...prompt.matchAll(/<<<BEGIN (Peer \w) \w+>>>([\s\S]*?)<<<END/g)];
  const claims = [...prompt.matchAll(/^([FP]\d+): (.*)/gm)];
  const findPeer = (peer: string): string => {
    const motto = roles.find((candidate) => candidate.id === peer)?.motto ?? "";
    return peers.find(([, , text]) => text?.includes(motto))?.[1] ?? "A peer";
  };
  const findClaim = (words: string): string => claims.find(([, , text]) => text?.includes(words))?.[1] ?? "";
  const answer = peers.length > 0 || claims.length > 0 ? role.second(findPeer, findClaim) : role.first;
  return { answer, output: WRITERS[seat.format](answer), delayMs: seat.thinkingMs };
}
