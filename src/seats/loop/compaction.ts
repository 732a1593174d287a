import { grouped } from "../../base/text.js";
import { askModel } from "./ask-model.js";
import { Halt } from "./halt.js";
import { estimateTokens, type History } from "./history.js";
import { joinText, type Message } from "./model.js";
import type { LoopSession } from "./session.js";
import { withoutMiddle } from "./tool.js";

/** The rest of the window is for the reply, and for the error in our estimate. */
const FULL = 0.8;
const TRANSCRIPT_SHARE = 0.6;
const SHORTEST_ENTRY_CHARS = 200;

const SUMMARISE =
  "Summarise this transcript for the agent in it, who will go on from your summary alone. Keep what the user asked " +
  "for, the decisions, the findings with their file paths and line numbers, what was changed, and what remains.";

function renderMessage(message: Message): string[] {
  if (message.role === "user") return [`User: ${message.text}`];
  if (message.role === "tool") return message.results.map(({ name, output }) => `${name} returned: ${output}`);
  return message.parts.flatMap((part) => {
    if (part.type === "tool_call") return `Agent called ${part.name}: ${JSON.stringify(part.input)}`;
    return part.type === "text" ? `Agent: ${part.text}` : [];
  });
}

/** Shortens the longest entries until all fit, so that the summary covers every step and not only the first. */
function renderTranscript(messages: readonly Message[], maxTokens: number): string {
  const entries = messages.flatMap(renderMessage);
  for (let limit = maxTokens * 2; ; limit = Math.floor(limit / 2)) {
    const transcript = entries.map((entry) => withoutMiddle(entry, limit)).join("\n\n");
    if (estimateTokens(transcript) <= maxTokens) return transcript;
    if (limit < SHORTEST_ENTRY_CHARS) return withoutMiddle(transcript, maxTokens);
  }
}

function measureRequest({ system, tools }: LoopSession, history: History): number {
  return history.tokens({ system, tools });
}

export function isNearlyFull(session: LoopSession, history: History): boolean {
  return measureRequest(session, history) > FULL * session.model.contextTokens;
}

/** Replaces the history by a summary and the current task word for word. False if nothing was replaced. */
export async function compact(session: LoopSession, history: History, task: string): Promise<boolean> {
  const tokens = measureRequest(session, history);
  if (history.messages.length < 2 || (await session.fire("PreCompact", { tokens })) !== undefined) return false;

  // When the service refused a request that seemed to fit, the window is smaller than we were told.
  const room = Math.floor(Math.min(tokens, session.model.contextTokens) * TRANSCRIPT_SHARE);
  const messages: Message[] = [{ role: "user", text: renderTranscript(history.messages, room) }];
  const reply = await askModel(session, { system: SUMMARISE, messages, tools: [] }, () => {});
  if (reply.failure) throw new Halt("error", reply.failure.error);
  const summary = joinText(reply.parts).trim();
  if (!summary || (await session.fire("PostCompact", { summary })) !== undefined) return false;

  const recalled = session.tools.flatMap((tool) => tool.recall?.() || []);
  const text = [`The conversation so far, summarised:\n\n${summary}`, ...recalled, `Go on with this task:\n\n${task}`];
  history.replace([{ role: "user", text: text.join("\n\n") }]);
  session.emit({ type: "notice", message: `Summarised about ${grouped(tokens)} tokens of the conversation.` });
  return true;
}
