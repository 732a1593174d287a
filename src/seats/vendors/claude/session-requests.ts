import * as z from "zod";
import type { Reply } from "../../backend.js";
import { lenient } from "../../parsing/content.js";
import { type AgentRequest, isAccepted } from "../../session/driver.js";
import { formatEdit } from "../../session/edit-diff.js";

const words = lenient(z.string());

const toolRequestSchema = z.looseObject({
  subtype: z.literal("can_use_tool"),
  tool_name: z.string(),
  input: z.record(z.string(), z.unknown()),
});
const subjectSchema = z.object({ command: words, file_path: words, notebook_path: words, url: words, plan: words });
const replacementSchema = z.object({
  old_string: z.string(),
  new_string: z.string(),
  replace_all: lenient(z.boolean()),
});
const editSchema = z.object({
  content: words,
  edits: lenient(z.array(replacementSchema)),
  cell_id: words,
  edit_mode: words,
  new_source: words,
});
const questionsSchema = z.array(
  z.object({ question: z.string(), options: z.array(z.object({ label: z.string() })).catch([]) }),
);

export interface ClaudeRequest {
  request: AgentRequest;
  buildResponse(reply: Reply): object;
}

function describeEdit(tool: string, path: string, input: unknown): string | undefined {
  const {
    content = "",
    edits,
    cell_id = "at the top",
    edit_mode = "replace",
    new_source = "",
  } = editSchema.parse(input);
  if (tool === "Write") return formatEdit(`${path}, the whole file`, "", content);
  if (tool === "NotebookEdit") return formatEdit(`${path}, ${edit_mode} cell ${cell_id}`, "", new_source);
  if (tool !== "Edit" && tool !== "MultiEdit") return undefined;
  return (edits ?? z.array(replacementSchema).safeParse([input]).data)
    ?.map((edit) => formatEdit(edit.replace_all ? `${path}, everywhere` : path, edit.old_string, edit.new_string))
    .join("\n");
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
      request: { method, params, summary: `${tool}: ${subject}`, diff: describeEdit(tool, subject, input) },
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
