import * as z from "zod";
import { clip } from "../../../base/text.js";
import type { ProgressEvent } from "../../events.js";
import { extractText, lenient, parseEvent } from "../../parsing/content.js";
import { answered, exitedBadly, unfinished, withPartial } from "../../parsing/failure.js";
import type { Parser } from "../../parsing/parser.js";

const words = lenient(z.string());

const ROLES = ["meta", "assistant", "tool"];
const lineSchema = z.object({
  role: z.string(),
  type: words,
  content: z.unknown().optional(),
  session_id: words,
  error_message: words,
  tool_call_id: words,
  tool_calls: lenient(z.array(z.object({ id: words, function: lenient(z.object({ name: words, arguments: words })) }))),
});

/** Both programs called kimi. Neither prints a result event, and a cut answer looks whole, so the exit code decides. */
export function createKimiParser(): Parser {
  /** The last message without tool calls; a hook's output may come before it. */
  let answer: string | undefined;
  let sessionId: string | undefined;
  let trailerSeen = false;
  let begun = false;

  return {
    accept(value): ProgressEvent[] {
      const line = parseEvent(value, lineSchema, "role", ROLES);
      if (!line) return [];
      begun = true;
      if (line.type === "system.version") return [{ type: "started" }];
      if (line.type === "turn.step.retrying")
        return [{ type: "notice", message: clip(`retrying after ${line.error_message ?? "an error"}`, 300) }];
      if (line.type === "session.resume_hint") {
        trailerSeen = true;
        sessionId = line.session_id;
        return [];
      }
      const text = extractText(line.content);
      if (line.role === "tool")
        return [{ type: "tool_result", call_id: line.tool_call_id ?? "", output: text, is_error: false }];
      if (line.role !== "assistant") return [];
      const calls = (line.tool_calls ?? []).map(
        (call): ProgressEvent => ({
          type: "tool_call",
          call_id: call.id ?? "",
          name: call.function?.name ?? "",
          input: call.function?.arguments,
        }),
      );
      answer = calls.length === 0 ? text : "";
      return text ? [{ type: "text", text }, ...calls] : calls;
    },
    ending: () => (trailerSeen ? "probable" : "open"),
    begun: () => begun,
    finish(end) {
      if (exitedBadly(end)) return withPartial(unfinished(end, "kimi-jsonl"), answer ?? "");
      if (answer !== undefined) return answered(answer, { session_id: sessionId });
      return unfinished(begun ? { ...end, stdout: "" } : end, "kimi-jsonl");
    },
  };
}
