import * as z from "zod";
import { clip, duration } from "../../../base/text.js";
import type { Failed, ProgressEvent } from "../../events.js";
import { extractText, lenient, parseEvent } from "../../parsing/content.js";
import { answered, exitedBadly, failureFrom, unfinished, withPartial } from "../../parsing/failure.js";
import type { Parser } from "../../parsing/parser.js";
import { LONGEST_WAIT_MS } from "../../retries.js";

const words = lenient(z.string());

const ROLES = ["meta", "assistant", "tool"];
const lineSchema = z.object({
  role: z.string(),
  type: words,
  content: z.unknown().optional(),
  session_id: words,
  error_message: words,
  status_code: lenient(z.number()),
  delay_ms: lenient(z.number()),
  tool_call_id: words,
  tool_calls: lenient(z.array(z.object({ id: words, function: lenient(z.object({ name: words, arguments: words })) }))),
});

type KimiLine = z.infer<typeof lineSchema>;

/** Its HTTP client's words for a request that got no response at all. */
const NO_RESPONSE = /^(?:connection error|request timed out|fetch failed)/i;

/**
 * Why a retry that kimi announces must not happen, if so. After a broken stream it would pay again, and print only
 * the part of the answer that the model had not written yet.
 */
function refuseRetry({ error_message: reason = "", status_code, delay_ms = 0 }: KimiLine): Failed | undefined {
  if (delay_ms > LONGEST_WAIT_MS) {
    return failureFrom(`${reason} (the service asks for a wait of ${duration(delay_ms)})`, "rate_limited");
  }
  if (status_code !== undefined || NO_RESPONSE.test(reason)) return undefined;
  return failureFrom(`Its reply did not arrive whole: ${reason}`, "network");
}

/** Both programs called kimi. Neither prints a result event, and a cut answer looks whole, so the exit code decides. */
export function createKimiParser(): Parser {
  /** The last message without tool calls; a hook's output may come before it. */
  let answer: string | undefined;
  let sessionId: string | undefined;
  let trailerSeen = false;
  let begun = false;
  let stopped: Failed | undefined;

  return {
    accept(value): ProgressEvent[] {
      const line = parseEvent(value, lineSchema, "role", ROLES);
      if (!line) return [];
      begun = true;
      if (line.type === "system.version") return [{ type: "started" }];
      if (line.type === "turn.step.retrying") {
        stopped ??= refuseRetry(line);
        const message = clip(`retrying after ${line.error_message ?? "an error"}`, 300);
        return stopped ? [] : [{ type: "notice", message }];
      }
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
    ending: () => (trailerSeen ? "probable" : stopped ? "final" : "open"),
    begun: () => begun,
    finish(end) {
      if (stopped && !trailerSeen && end.code === undefined) return withPartial(stopped, answer ?? "");
      if (exitedBadly(end)) return withPartial(unfinished(end, "kimi-jsonl"), answer ?? "");
      if (answer !== undefined) return answered(answer, { session_id: sessionId });
      return unfinished(begun ? { ...end, stdout: "" } : end, "kimi-jsonl");
    },
  };
}
