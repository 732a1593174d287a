import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import * as z from "zod";
import { formatJsonLine } from "../base/json-lines.js";
import { createJsonLines } from "../process/json-lines.js";
import { type RpcHandlers, RpcPeer } from "../process/rpc.js";
import { seatErrorSchema, turnFactsSchema } from "../seats/events.js";
import { turnImageSchema } from "../seats/images.js";
import { cliSeatSchema } from "../seats/schemas/cli.js";
import { queuedTurnSchema, replySchema, threadSettingsSchema } from "../seats/session/thread.js";
import { threadRecordSchema } from "./state/journal.js";

// What clients and the owner say to each other. `hello` and the card must stay readable by every later version.

/** What a program is started with. It lives in the owner's memory only. */
const callerSchema = z.object({
  env: z.record(z.string(), z.string().optional()),
  definition: cliSeatSchema,
  /** Settings that this caller may not have the program obey. Its turn fails if one exists when its time comes. */
  barred: z.array(z.string()).optional(),
  /** The routine that asks for the turn. */
  routine: z.string().optional(),
});
export type Caller = z.infer<typeof callerSchema>;

const deliverySchema = z.object({
  delivery: z.enum(["started", "queued", "steered"]),
  thread_id: z.string(),
  turn_id: z.string().optional(),
  item: queuedTurnSchema.optional(),
  /** Of the queued item, from 1. */
  position: z.number().optional(),
  warnings: z.array(z.string()),
});
export type Delivery = z.infer<typeof deliverySchema>;

const thread_id = z.string();
const nothing = z.object({});
const operation = <Params extends z.ZodRawShape, Result extends z.ZodType>(params: Params, result: Result) => ({
  params: z.object(params),
  result,
});

const create = operation(
  {
    thread: threadRecordSchema.omit({ id: true, session: true, favorited_at: true, created_at: true }),
    reuse_name: z.boolean().optional(),
  },
  z.object({ thread_id }),
);

const OPERATIONS = {
  hello: operation({ token: z.string(), version: z.string() }, z.object({ leaving: z.boolean() })),
  create,
  /** For a thread with fields that the owner of 0.1.0 would drop. That owner refuses this name instead. */
  create_extended: create,
  remove: operation({ thread_id, force: z.boolean().optional() }, nothing),
  configure: operation({ thread_id, settings: threadSettingsSchema }, nothing),
  update: operation(
    { thread_id, name: z.string().optional(), tags: z.array(z.string()).optional(), favorite: z.boolean().optional() },
    nothing,
  ),
  tag_report: operation({ project: z.string(), path: z.string(), tags: z.array(z.string()) }, nothing),
  submit: operation(
    {
      thread_id,
      prompt: z.string(),
      settings: threadSettingsSchema,
      if_busy: z.enum(["refuse", "queue", "steer", "interrupt"]),
      turn_id: z.string().optional(),
      caller: callerSchema,
    },
    deliverySchema,
  ),
  resume: operation({ thread_id, caller: callerSchema }, nothing),
  unqueue: operation({ thread_id, queue_id: z.string() }, nothing),
  cancel: operation({ thread_id, turn_id: z.string().optional() }, z.object({ turn_id: z.string() })),
  answer: operation({ thread_id, request_id: z.string(), reply: replySchema }, nothing),
  /** Its progress comes as `event` notifications, and it lasts no longer than its connection. */
  seat_turn: operation(
    {
      thread_id,
      prompt: z.string(),
      caller: callerSchema,
      images: z.array(turnImageSchema).optional(),
      run_id: z.string().optional(),
      max_output_bytes: z.number(),
    },
    z.discriminatedUnion("type", [
      turnFactsSchema.extend({ type: z.literal("completed"), text: z.string() }),
      turnFactsSchema.extend({
        type: z.literal("failed"),
        error: seatErrorSchema,
        partial_text: z.string().optional(),
      }),
    ]),
  ),
  seat_stop: operation({}, nothing),
  seat_leave: operation({}, nothing),
  shutdown: operation({}, z.object({ cancelled: z.number() })),
};
export type Operation = keyof typeof OPERATIONS;
export type ParamsOf<Name extends Operation> = z.infer<(typeof OPERATIONS)[Name]["params"]>;
export type ResultOf<Name extends Operation> = z.infer<(typeof OPERATIONS)[Name]["result"]>;

/** The same table, in a form whose rows the compiler can pick by a generic name. */
export const SCHEMAS: {
  [Name in Operation]: { params: z.ZodType<ParamsOf<Name>>; result: z.ZodType<ResultOf<Name>> };
} = OPERATIONS;

export const refusalSchema = z.object({
  code: z.enum(["bad_usage", "not_found", "ambiguous", "busy", "refused", "unsupported", "storage"]).catch("refused"),
  hint: z.string(),
  /** An older owner sends none. */
  mcp_hint: z.string().optional(),
});

export function newId(prefix: "th" | "q" | "r"): string {
  return `${prefix}_${randomBytes(5).toString("hex")}`;
}

export function peerOver(socket: Socket, handlers: RpcHandlers): RpcPeer {
  const peer = new RpcPeer((message) => socket.write(formatJsonLine(message)), handlers);
  const lines = createJsonLines({ onValue: (message) => peer.accept(message) });
  socket.on("data", lines.write).on("error", () => {});
  socket.on("close", () => {
    lines.end();
    peer.lose(new Error("the connection closed"));
  });
  return peer;
}
