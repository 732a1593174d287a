import * as z from "zod";
import type { Reply } from "../../backend.js";
import { lenient } from "../../parsing/content.js";
import { type AgentRequest, isAccepted } from "../../session/driver.js";

const words = lenient(z.string());

const toolRequestSchema = z.looseObject({
  subtype: z.literal("can_use_tool"),
  tool_name: z.string(),
  input: z.record(z.string(), z.unknown()),
});
const subjectSchema = z.object({ command: words, file_path: words, notebook_path: words, url: words, plan: words });
const questionsSchema = z.array(
  z.object({ question: z.string(), options: z.array(z.object({ label: z.string() })).catch([]) }),
);

export interface ClaudeRequest {
  request: AgentRequest;
  buildResponse(reply: Reply): object;
}

/** What Claude Code asks of the user, and how to word the reply. Undefined for a request that no user can answer. */
export function readClaudeRequest(raw: unknown): ClaudeRequest | undefined {
  const params = toolRequestSchema.safeParse(raw).data;
  if (!params) return undefined;
  const { subtype: method, tool_name: tool, input } = params;
  const declined = { behavior: "deny", message: "The user did not allow this." };

  const asked = tool === "AskUserQuestion" ? questionsSchema.safeParse(input.questions).data : undefined;
  if (!asked) {
    const subject = Object.values(subjectSchema.parse(input)).find(Boolean) ?? JSON.stringify(input);
    return {
      request: { method, params, summary: `${tool}: ${subject}` },
      buildResponse: (reply) => (isAccepted(reply) ? { behavior: "allow", updatedInput: input } : declined),
    };
  }

  const questions = asked.map(({ question, options }, index) => ({
    id: String(index + 1),
    question,
    options: options.map(({ label }) => label),
  }));
  return {
    request: { method, params, questions, summary: questions.map(({ question }) => question).join(" ") },
    buildResponse(reply) {
      if (!("answers" in reply)) return declined;
      // The tool takes its answers as part of its own input, keyed by the wording of each question.
      const answers = Object.fromEntries(
        questions.map(({ id, question }) => [question, reply.answers[id]?.join(", ")]),
      );
      return { behavior: "allow", updatedInput: { ...input, answers } };
    },
  };
}
