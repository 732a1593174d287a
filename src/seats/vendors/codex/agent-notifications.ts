import * as z from "zod";
import { lenient } from "../../parsing/content.js";
import { errorSchema, type Item, itemSchema, notice } from "./session-turn.js";
import { tokensSchema } from "./usage.js";

const notificationSchema = z.discriminatedUnion("method", [
  notice("turn/started", { turn: z.object({ id: z.string() }) }),
  notice("item/started", { item: itemSchema }),
  notice("item/commandExecution/outputDelta", { itemId: z.string(), delta: z.string() }),
  notice("item/completed", { item: itemSchema }),
  notice("thread/tokenUsage/updated", { tokenUsage: z.object({ total: tokensSchema }) }),
  notice("warning", { message: z.string() }),
  notice("error", { error: errorSchema }),
  notice("turn/completed", { turn: z.object({ status: z.string(), error: errorSchema }) }),
]);
export type Notification = z.infer<typeof notificationSchema>;

const addressSchema = z.object({ threadId: lenient(z.string()) });

/** Undefined for one that an agent has no use for, or that is about a sub-agent's thread. */
export function readNotification(method: string, params: unknown, threadId: string): Notification | undefined {
  if (addressSchema.safeParse(params).data?.threadId !== threadId) return undefined;
  return notificationSchema.safeParse({ method, params }).data;
}

function translateItem(item: Item): object {
  const type = item.type.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  return {
    ...item,
    type,
    text: item.text ?? item.summary?.join("\n"),
    aggregated_output: item.aggregatedOutput,
    exit_code: item.exitCode,
    changes: item.changes?.map(({ path, kind }) => ({ path, kind: kind.type })),
  };
}

function describeError(error: z.infer<typeof errorSchema>): string | undefined {
  return error?.additionalDetails ? `${error.message} (${error.additionalDetails})` : error?.message;
}

/** What `codex exec --json` prints for a notification, so that one parser judges an agent's run on either route. */
export function translateForExec({ method, params }: Notification): object | undefined {
  switch (method) {
    case "item/started":
      return { type: "item.started", item: translateItem(params.item) };
    case "item/completed":
      if (params.item.type === "reasoning" && !params.item.summary?.length) return undefined;
      return { type: "item.completed", item: translateItem(params.item) };
    case "warning":
      return { type: "item.completed", item: { type: "error", message: params.message } };
    case "error":
      return { type: "error", message: describeError(params.error) };
    case "turn/completed": {
      const { status, error } = params.turn;
      if (status === "completed" && !error) return { type: "turn.completed" };
      return { type: "turn.failed", error: { message: describeError(error) ?? `The turn ended as ${status}.` } };
    }
    default:
      return undefined;
  }
}
