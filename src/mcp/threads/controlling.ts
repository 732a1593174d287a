// The tools that stop a turn, or let it go on.
import * as z from "zod";
import { UsageError } from "../../base/errors.js";
import type { Reply } from "../../seats/backend.js";
import type { ThreadView } from "../../seats/session/thread.js";
import type { ThreadAccess } from "../../threads/client/access.js";
import { cancelTurn, unqueueTurn } from "../../threads/client/control.js";
import { LOCAL_WRITE, type McpTool } from "../tool.js";
import { backend, detail, findPreset, namedQuery, type Query, text } from "./arguments.js";
import { jsonTool } from "./json-tool.js";
import { findThread, findThreads } from "./lookup.js";
import { identifyThread, queuedView, requestView, withFields } from "./views.js";

const decision = z.enum(["accept", "decline", "cancel"]).optional();
const fieldSchema = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]);

const resultSchema = z.object({
  decision: decision.describe("For an approval."),
  answers: z
    .record(z.string(), z.object({ answers: z.array(z.string()) }))
    .optional()
    .describe("For questions, by their ids."),
  action: decision.describe("For an MCP server's form, with content."),
  content: z.record(z.string(), fieldSchema).nullish(),
});

function parseReply({ decision, answers, action, content }: z.output<typeof resultSchema>): Reply {
  const decided = decision ?? action;
  const given = [
    ...Object.entries(answers ?? {}).map(([id, one]) => [id, one.answers] as const),
    ...Object.entries(content ?? {}).map(([id, value]) => [id, [value].flat().map(String)] as const),
  ];
  if (given.length > 0 && (decided ?? "accept") === "accept") return { answers: Object.fromEntries(given) };
  if (decided) return { decision: decided };
  throw new UsageError(
    "bad_usage",
    "The result holds no decision and no answers.",
    'To refuse, give { "decision": "decline" }.',
  );
}

function findThreadWithQueuedTurn(access: ThreadAccess, scope: Query, item: string | number): ThreadView {
  if (scope.name !== undefined || scope.threadId !== undefined || typeof item === "number")
    return findThread(access, scope);
  const thread = findThreads(access, scope, true).find(({ queue }) => queue.some(({ id }) => id === item));
  if (thread) return thread;
  throw new UsageError("not_found", `No turn ${item} is queued.`, "If it has begun, use super_agents_cancel.");
}

export function controllingTools(access: ThreadAccess): McpTool[] {
  const annotations = { ...LOCAL_WRITE, destructiveHint: true, idempotentHint: false };
  return [
    jsonTool({
      name: "codex_answer_request",
      title: "Answer a thread's request",
      description: `Settles the approval or question that a waiting thread is blocked on. Accept only what the user \
has agreed to. A request that nobody answers is declined at its expiresAt.`,
      input: { requestId: z.union([z.string(), z.number()]), result: resultSchema, backend },
      annotations: { ...annotations, destructiveHint: access.policy.allowWrite },
      async run(given) {
        findPreset(given.backend);
        const request = await access.answer(String(given.requestId), parseReply(given.result));
        return { answered: true, request: requestView(request) };
      },
    }),
    jsonTool({
      name: "super_agents_cancel",
      title: "Cancel a running turn",
      description: "Stops a thread's running turn. The conversation is kept, and its queued turns go ahead.",
      input: { ...namedQuery, ...detail },
      annotations,
      async run(given) {
        const thread = findThread(access, given);
        const { turn_id } = await cancelTurn(thread.id, { turnId: given.turnId }, access.host);
        return withFields({ cancelled: true, ...identifyThread(thread), turnId: turn_id }, given);
      },
    }),
    jsonTool({
      name: "super_agents_cancel_queued_turn",
      title: "Remove a queued turn",
      description:
        "Removes a turn that has not begun: by queueItemId, or by a thread's name or threadId and a position.",
      input: {
        queueItemId: text,
        turnId: text.describe("Another name for queueItemId."),
        position: z.int().min(1).optional().describe("From 1."),
        name: text,
        threadId: text,
        cwd: text,
        backend,
      },
      annotations,
      async run({ queueItemId, turnId, position: place, ...scope }) {
        const wanted = queueItemId ?? turnId ?? place;
        if (wanted === undefined)
          throw new UsageError("bad_usage", "No turn was named.", "Give queueItemId or position.");
        const thread = findThreadWithQueuedTurn(access, scope, wanted);
        const { item, position } = await unqueueTurn(thread.id, wanted, access.host);
        return {
          cancelled: true,
          removed: true,
          ...identifyThread(thread),
          queueItemId: item.id,
          position,
          queueDepth: access.byId(thread.id).queue.length,
          item: queuedView(thread, item),
        };
      },
    }),
  ];
}
