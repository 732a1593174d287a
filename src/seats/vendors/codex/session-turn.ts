import * as z from "zod";
import { clip } from "../../../base/text.js";
import type { ProgressEvent, TerminalEvent } from "../../events.js";
import { extractText, lenient } from "../../parsing/content.js";
import { answered, failureFrom } from "../../parsing/failure.js";
import { failed } from "../../seat-error.js";

const words = lenient(z.string());
export const errorSchema = lenient(z.object({ message: z.string(), additionalDetails: words }));

export const itemSchema = z.object({
  id: z.string(),
  type: z.string(),
  status: words,
  text: words,
  phase: words,
  summary: lenient(z.array(z.string())),
  command: words,
  aggregatedOutput: words,
  exitCode: lenient(z.number()),
  changes: lenient(
    z.array(z.object({ path: z.string(), kind: z.object({ type: z.enum(["add", "update", "delete"]) }), diff: words })),
  ),
  server: words,
  tool: words,
  arguments: z.unknown().optional(),
  result: lenient(z.object({ content: z.unknown().optional() })),
  error: errorSchema,
  query: words,
});
export type Item = z.infer<typeof itemSchema>;
export type FileChanges = Item["changes"];

export const notice = <Method extends string, Shape extends z.ZodRawShape>(method: Method, shape: Shape) =>
  z.object({ method: z.literal(method), params: z.object(shape) });

const notificationSchema = z.discriminatedUnion("method", [
  notice("item/agentMessage/delta", { itemId: z.string(), delta: z.string() }),
  notice("item/started", { item: itemSchema }),
  notice("item/completed", { item: itemSchema }),
  notice("error", { error: errorSchema, willRetry: lenient(z.boolean()) }),
  notice("turn/completed", { turn: z.object({ status: z.string(), error: errorSchema }) }),
]);

function translateCall(item: Item): ProgressEvent[] {
  const call = (name: string, input: unknown): ProgressEvent[] => [
    { type: "tool_call", call_id: item.id, name, input },
  ];
  if (item.type === "commandExecution") return call("shell", { command: item.command });
  if (item.type === "webSearch") return call("web_search", { query: item.query });
  return item.type === "mcpToolCall" ? call(`${item.server}.${item.tool}`, item.arguments) : [];
}

function translateResult(item: Item): ProgressEvent[] {
  const { id: call_id, command = "", aggregatedOutput: output = "", exitCode = null } = item;
  switch (item.type) {
    case "reasoning":
      return item.summary?.length ? [{ type: "reasoning", text: item.summary.join("\n\n") }] : [];
    case "commandExecution":
      return item.status === "declined"
        ? [{ type: "tool_result", call_id, output: "Declined.", is_error: true }]
        : [{ type: "command", call_id, command, output, exit_code: exitCode }];
    case "fileChange":
      if (item.status !== "completed") return [];
      return (item.changes ?? []).map(({ path, kind }) => ({ type: "file_change", path, kind: kind.type }));
    case "mcpToolCall": {
      const text = item.error?.message ?? extractText(item.result?.content);
      return [{ type: "tool_result", call_id, output: text, is_error: item.status === "failed" }];
    }
    default:
      return [];
  }
}

/** Reads the notifications of one Codex turn. */
export class CodexTurn {
  /** The edits that an approval is about; the request itself only names their item. */
  readonly changes = new Map<string, FileChanges>();
  private readonly streamed = new Set<string>();
  private finalMessages: string[] = [];
  private lastMessage = "";

  accept(method: string, params: unknown): (ProgressEvent | TerminalEvent)[] {
    const message = notificationSchema.safeParse({ method, params }).data;
    switch (message?.method) {
      case "item/agentMessage/delta":
        return this.write(message.params.itemId, message.params.delta);
      case "item/started":
        if (message.params.item.changes) this.changes.set(message.params.item.id, message.params.item.changes);
        return translateCall(message.params.item);
      case "item/completed":
        return this.complete(message.params.item);
      case "error": {
        const { error, willRetry } = message.params;
        return error && willRetry ? [{ type: "notice", message: clip(error.message, 300) }] : [];
      }
      case "turn/completed":
        return [this.ending(message.params.turn)];
      default:
        return [];
    }
  }

  private write(itemId: string, text: string): ProgressEvent[] {
    const startsAnother = this.streamed.size > 0 && !this.streamed.has(itemId);
    this.streamed.add(itemId);
    return [{ type: "text", text: startsAnother ? `\n\n${text}` : text }];
  }

  private complete(item: Item): ProgressEvent[] {
    if (item.type === "userMessage") {
      // What was said before a correction is not the answer to it.
      this.finalMessages = [];
      this.lastMessage = "";
    }
    if ((item.type !== "agentMessage" && item.type !== "plan") || !item.text) return translateResult(item);
    if (item.phase === "final_answer" || item.type === "plan") this.finalMessages.push(item.text);
    else if (item.phase !== "commentary") this.lastMessage = item.text;
    return this.streamed.has(item.id) ? [] : this.write(item.id, item.text);
  }

  private ending({ status, error }: { status: string; error?: z.infer<typeof errorSchema> }): TerminalEvent {
    if (status === "interrupted") return failed("cancelled", "The turn was interrupted.");
    if (status === "completed" && !error) return answered(this.finalMessages.join("\n\n") || this.lastMessage);
    const reason = [error?.message, error?.additionalDetails].filter(Boolean).join(": ");
    return failureFrom(reason || `The turn ended as ${status}.`, "provider_error");
  }
}
