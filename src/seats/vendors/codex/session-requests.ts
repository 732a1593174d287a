import * as z from "zod";
import { listed } from "../../../base/text.js";
import type { Reply } from "../../backend.js";
import { lenient } from "../../parsing/content.js";
import { type AgentRequest, isAccepted } from "../../session/driver.js";
import { formatEdit } from "../../session/edit-diff.js";
import type { FileChanges } from "./session-turn.js";

const words = lenient(z.string());

const paramsSchema = z.looseObject({
  itemId: words,
  reason: words,
  command: words,
  message: words,
  serverName: words,
  permissions: z.unknown().optional(),
  requestedSchema: lenient(
    z.object({ properties: z.record(z.string(), z.looseObject({ type: words, title: words })) }),
  ),
  questions: lenient(
    z.array(
      z.object({
        id: z.string(),
        question: z.string(),
        options: z.array(z.looseObject({ label: z.string() })).catch([]),
      }),
    ),
  ),
});
type Params = z.infer<typeof paramsSchema>;

export interface CodexRequest {
  request: AgentRequest;
  buildResult(reply: Reply): object;
}

function readDecision(reply: Reply): "accept" | "decline" | "cancel" {
  return "decision" in reply ? reply.decision : "decline";
}

function listAnswers(reply: Reply): [string, string[]][] {
  return "answers" in reply ? Object.entries(reply.answers) : [];
}

function fieldValue(type: string | undefined, answers: string[]): unknown {
  if (type === "array") return answers;
  const text = answers.join(", ");
  if (type === "boolean") return /^(true|yes|y)$/i.test(text);
  return type === "number" || type === "integer" ? Number(text) : text;
}

/** An MCP server's form is a question; one without fields is how Codex asks leave to call a tool. */
function elicitation(method: string, params: Params): CodexRequest {
  const fields = params.requestedSchema?.properties ?? {};
  const questions = Object.entries(fields).map(([id, { title }]) => ({ id, question: title ?? id, options: [] }));
  const summary = `${params.serverName}: ${params.message}`;
  return {
    request: { method, params, summary, questions: questions.length > 0 ? questions : undefined },
    buildResult(reply) {
      const content = Object.fromEntries(
        listAnswers(reply).map(([id, given]) => [id, fieldValue(fields[id]?.type, given)]),
      );
      const action = "answers" in reply ? "accept" : reply.decision;
      return { action, content: action === "accept" ? content : null };
    },
  };
}

/** Codex gives a patch for a changed file, and the bare text of one that is added or deleted. */
function describeChange({ path, kind, diff = "" }: NonNullable<FileChanges>[number]): string {
  if (kind.type === "add") return formatEdit(`${path}, the whole file`, "", diff);
  if (kind.type === "delete") return formatEdit(`${path}, deleted`, diff, "");
  return `@@ ${path}\n${diff.trimEnd()}`;
}

/** What the server asks of the user, and how to word the reply. Undefined for a request that no user can answer. */
export function readCodexRequest(
  method: string,
  raw: unknown,
  changesOf: (itemId: string) => FileChanges,
): CodexRequest | undefined {
  const params = paramsSchema.parse(raw);
  const approval = (what: string, more?: object): AgentRequest => ({
    method,
    params: { ...params, ...more },
    summary: params.reason ? `${what} (${params.reason})` : what,
  });
  const decision = (reply: Reply): object => ({ decision: readDecision(reply) });

  switch (method) {
    case "item/commandExecution/requestApproval":
      return { request: approval(`Run: ${params.command ?? "a command"}`), buildResult: decision };
    case "item/fileChange/requestApproval": {
      const changes = changesOf(params.itemId ?? "");
      const paths = listed(changes?.map(({ path }) => path) ?? ["files"]);
      const diff = changes?.map(describeChange).join("\n");
      return { request: { ...approval(`Change ${paths}`, { changes }), diff }, buildResult: decision };
    }
    case "item/permissions/requestApproval":
      return {
        request: approval(`Grant, for this turn: ${JSON.stringify(params.permissions)}`),
        buildResult: (reply) => ({ permissions: isAccepted(reply) ? params.permissions : {}, scope: "turn" }),
      };
    case "item/tool/requestUserInput": {
      const questions = (params.questions ?? []).map(({ id, question, options }) => ({
        id,
        question,
        options: options.map(({ label }) => label),
      }));
      return {
        request: { method, params: raw, questions, summary: questions.map(({ question }) => question).join(" ") },
        buildResult: (reply) => ({
          answers: Object.fromEntries(listAnswers(reply).map(([id, answers]) => [id, { answers }])),
        }),
      };
    }
    case "mcpServer/elicitation/request":
      return elicitation(method, params);
    default:
      return undefined;
  }
}
