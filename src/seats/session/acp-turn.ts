import type { PromptResponse, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { ProgressEvent, TerminalEvent } from "../events.js";
import { answered } from "../parsing/failure.js";
import { failed } from "../seat-error.js";

export function extractCallText({ content }: Pick<ToolCallUpdate, "content">): string {
  return (content ?? [])
    .flatMap((part) => (part.type === "content" && part.content.type === "text" ? [part.content.text] : []))
    .join("\n");
}

function translateResult(call: ToolCallUpdate): ProgressEvent[] {
  if (call.status !== "completed" && call.status !== "failed") return [];
  const is_error = call.status === "failed";
  const changes = (is_error ? [] : (call.content ?? [])).flatMap((part): ProgressEvent[] =>
    part.type === "diff" ? [{ type: "file_change", path: part.path, kind: part.oldText ? "update" : "add" }] : [],
  );
  return [{ type: "tool_result", call_id: call.toolCallId, output: extractCallText(call), is_error }, ...changes];
}

/** Reads the updates of one ACP prompt. */
export class AcpTurn {
  /** Each tool call's input, which a request for permission often leaves out. */
  readonly inputs = new Map<string, unknown>();
  /** What the agent has said since its last tool call; what came before that was commentary. */
  private reply = "";
  private wrote = false;

  accept(update: SessionUpdate): ProgressEvent[] {
    if ("toolCallId" in update && "rawInput" in update && update.rawInput)
      this.inputs.set(update.toolCallId, update.rawInput);
    switch (update.sessionUpdate) {
      case "agent_message_chunk": {
        if (update.content.type !== "text" || !update.content.text) return [];
        const gap = this.wrote && !this.reply ? "\n\n" : "";
        this.wrote = true;
        this.reply += update.content.text;
        return [{ type: "text", text: gap + update.content.text }];
      }
      case "agent_thought_chunk":
        return update.content.type === "text" ? [{ type: "reasoning", text: update.content.text }] : [];
      case "tool_call": {
        this.reply = "";
        const { toolCallId: call_id, title: name, rawInput: input = {} } = update;
        return [{ type: "tool_call", call_id, name, input }, ...translateResult(update)];
      }
      case "tool_call_update":
        return translateResult(update);
      default:
        return [];
    }
  }

  ending({ stopReason }: PromptResponse): TerminalEvent {
    if (stopReason === "end_turn") return answered(this.reply);
    if (stopReason === "cancelled") return failed("cancelled", "The agent stopped its turn.");
    return failed("provider_error", `It stopped before the end of its answer (${stopReason}).`);
  }
}
