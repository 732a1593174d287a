import { isShortReply } from "../runs/short-reply.js";
import type { TerminalEvent } from "../seats/events.js";
import { failed } from "../seats/seat-error.js";
import { splitReasoning } from "./reply/reasoning.js";
import { withoutToolMarkup } from "./reply/tool-markup.js";
import { findStanceLines } from "./stance/lines.js";

const ONLY_REASONING = failed(
  "empty_answer",
  "It wrote reasoning, but no answer.",
  "It may have run out of tokens. Raise its output limit or lower its effort, then resume the run.",
);
const ONLY_TOOL_CALL = failed(
  "empty_answer",
  "It wrote a tool call as text, and no answer.",
  "Attach what it needs with -f or --diff, or resume the run to ask again.",
);

/** Moves a reply's reasoning to its diagnostics, and fails a call that leaves no answer. It suits any prompt. */
export function cleanReply(ending: TerminalEvent): TerminalEvent {
  const reply = ending.type === "completed" ? ending.text : (ending.partial_text ?? "");
  const { answer, reasoning } = splitReasoning(reply);
  const kept = reasoning.length > 0 && { diagnostics: [...(ending.diagnostics ?? []), ...reasoning] };
  if (ending.type === "failed") return kept ? { ...ending, ...kept, partial_text: answer || undefined } : ending;

  const { text, ...facts } = { ...ending, ...kept };
  if (kept && answer === "") return { ...facts, ...ONLY_REASONING };
  const isToolCall = answer !== "" && withoutToolMarkup(answer) === "" && findStanceLines(answer).length === 0;
  if (isToolCall) return { ...facts, ...ONLY_TOOL_CALL, partial_text: answer };
  return kept ? { ...facts, text: answer } : ending;
}

function stopsMidSentence(text: string): boolean {
  const fences = text.match(/^ {0,3}```/gm)?.length ?? 0;
  return fences % 2 === 1 || /[\p{L}\p{N},;:([{=，、；：（—-]$/u.test(text.trimEnd().slice(-2));
}

/** Why an answer may not be one, or not be whole. It suits only a prompt that asked for closing lines. */
export function checkClosingLines(text: string): string[] {
  const lines = findStanceLines(text);
  if (lines.length === 0 && isShortReply(withoutToolMarkup(text)))
    return ["Its reply is short and has none of the closing lines, so it may not be an answer."];
  // The points and the position come first, so a reply that ends in them was cut there.
  const lacksLines = lines.every(
    ({ label, end }) => label === "POINT" || (label === "POSITION" && end >= text.trimEnd().length),
  );
  if (lacksLines && !isShortReply(text) && stopsMidSentence(text))
    return ["Its reply stops mid-sentence without its closing lines, so it may have been cut at the token limit."];
  return [];
}
