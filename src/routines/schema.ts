import * as z from "zod";
import { storedSettingsSchema } from "../seats/session/thread.js";

export const ROUTINES_VERSION = 1;

/** A name is also a folder's name. */
export const routineNameSchema = z
  .string()
  .regex(
    /^[\p{L}\p{N}](?:[\p{L}\p{N}._-]{0,58}[\p{L}\p{N}])?$/u,
    "use up to 60 letters and digits, with - _ or . between",
  );

const triggerSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("interval"), every_s: z.number().positive() }),
  z.object({ type: z.literal("cron"), cron: z.string() }),
  z.object({ type: z.literal("file"), glob: z.string() }),
  z.object({ type: z.literal("webhook"), secret_env: z.string().optional(), senders: z.array(z.string()).optional() }),
]);
export type Trigger = z.infer<typeof triggerSchema>;

/** `args` are options of `consult` or `review`. Those never change their meaning, so they are stored as they were typed. */
const tableTaskSchema = z.object({
  kind: z.enum(["consultation", "review"]),
  prompt: z.string().optional(),
  target: z.string().optional(),
  args: z.array(z.string()),
});
export type TableTask = z.infer<typeof tableTaskSchema>;

const threadTaskSchema = z.object({
  kind: z.literal("thread"),
  prompt: z.string(),
  /** Without it, each turn gets a new thread, made with the fields below. */
  thread_id: z.string().optional(),
  backend: z.string().optional(),
  config: z.string().optional(),
  settings: storedSettingsSchema.optional(),
  timeout_s: z.number().positive(),
});
export type ThreadTask = z.infer<typeof threadTaskSchema>;

export const routineSchema = z.object({
  name: z.string(),
  enabled: z.boolean(),
  cwd: z.string(),
  trigger: triggerSchema,
  filters: z.array(z.string()),
  task: z.union([tableTaskSchema, threadTaskSchema]),
  time_zone: z.string(),
  max_per_day: z.number(),
  created_at: z.string(),
});
export type Routine = z.infer<typeof routineSchema>;

/** One time that a routine was due, and what came of it. */
const firingSchema = z.object({
  started_at: z.string(),
  /** Such as "schedule", "file notes/a.md" or "webhook". */
  cause: z.string(),
  /** `skipped`: there was no change to examine. `blocked`: it could not start, and is still due. */
  status: z.enum(["running", "complete", "partial", "failed", "skipped", "blocked"]),
  run_id: z.string().optional(),
  thread_id: z.string().optional(),
  error: z.object({ message: z.string(), hint: z.string().optional() }).optional(),
  /** Why --expect or --fail-on says no. */
  gate_closed: z.string().optional(),
});
export type Firing = z.infer<typeof firingSchema>;

/** What has fired already. Only the holder of the routine's lock writes it. */
export const stateSchema = z.object({
  next_at: z.string().optional(),
  /** Each watched file, with the modification time that was last handled. */
  files: z.array(z.tuple([z.string(), z.number()])).optional(),
  /** The keys of the latest webhook deliveries that were handled. */
  deliveries: z.array(z.string()).optional(),
  spent: z.object({ day: z.string(), runs: z.number() }).optional(),
  /** The newest first. */
  firings: z.array(firingSchema),
});
export type RoutineState = z.infer<typeof stateSchema>;

export const deliverySchema = z.object({ cause: z.string(), text: z.string() });
