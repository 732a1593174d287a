import * as z from "zod";
import { clip, oneLine } from "../../base/text.js";
import type { WorktreeReport } from "../../material/worktree-state.js";
import type { ProgressEvent, SeatError, Usage } from "../events.js";
import { modelNameSchema } from "../schemas/common.js";

export const SANDBOXES = ["read-only", "workspace-write", "danger-full-access"] as const;
export type Sandbox = (typeof SANDBOXES)[number];

/** `full-access` is an agent's name for `danger-full-access`. */
export const sandboxSchema = z
  .enum([...SANDBOXES, "full-access"])
  .transform((name): Sandbox => (name === "full-access" ? "danger-full-access" : name));

/** When the agent may ask. With `never`, whatever would need an approval is declined at once. */
export const APPROVAL_POLICIES = ["on-request", "untrusted", "never"] as const;

const word = z.string().regex(/^[a-z][a-z-]{0,19}$/, "use one lower-case word, such as high");

/** How a thread works. Settings given with a turn hold from that turn on. */
export const threadSettingsSchema = z.strictObject({
  model: modelNameSchema.optional(),
  effort: word.optional(),
  service_tier: word.optional(),
  instructions: z.string().optional(),
  sandbox: sandboxSchema.optional(),
  approvals: z.enum(APPROVAL_POLICIES).optional(),
  plan: z.boolean().optional(),
  request_timeout_s: z.number().positive().max(3600).optional(),
});
export type ThreadSettings = z.output<typeof threadSettingsSchema>;
export type GivenSettings = z.input<typeof threadSettingsSchema>;

/** Stored settings may hold what a later version added. */
export const storedSettingsSchema = z.object(threadSettingsSchema.shape);

const DEFAULT_THREAD_SETTINGS = {
  sandbox: "read-only",
  approvals: "on-request",
  plan: false,
  request_timeout_s: 300,
} as const;
export type FullSettings = ThreadSettings & Required<Pick<ThreadSettings, keyof typeof DEFAULT_THREAD_SETTINGS>>;

export function withChanges<Settings extends ThreadSettings>(settings: Settings, changes: ThreadSettings): Settings {
  return { ...settings, ...Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)) };
}

export function fullSettings(settings: ThreadSettings): FullSettings {
  return withChanges<FullSettings>(DEFAULT_THREAD_SETTINGS, settings);
}

export const threadNameSchema = z
  .string()
  .trim()
  .regex(
    /^[^\p{C}\u2028\u2029-][^\p{C}\u2028\u2029]{0,119}$/u,
    "use 1 to 120 characters on one line, and no leading dash",
  )
  .refine((name) => name !== "last", '"last" stands for the latest thread');

export const tagsSchema = z.array(z.string().trim().min(1).max(80)).max(100);

export const queuedTurnSchema = z.object({
  id: z.string(),
  prompt: z.string(),
  settings: storedSettingsSchema,
  queued_at: z.string(),
});
export type QueuedTurn = z.infer<typeof queuedTurnSchema>;

const questionSchema = z.object({
  id: z.string(),
  question: z.string(),
  options: z.array(z.string()),
  /** Only one of the options will do. */
  closed: z.boolean().optional(),
});
export type AgentQuestion = z.infer<typeof questionSchema>;

export const replySchema = z.union([
  z.object({ decision: z.enum(["accept", "decline", "cancel"]) }),
  z.object({ answers: z.record(z.string(), z.array(z.string())) }),
]);

/** The `detail` of a thread's `request` event. `method` and `params` are in the backend's own protocol. */
export const requestDetailSchema = z.object({
  method: z.string(),
  params: z.unknown(),
  diff: z.string().optional(),
  questions: z.array(questionSchema).optional(),
  expires_at: z.string(),
});

export interface PendingRequest extends z.infer<typeof requestDetailSchema> {
  id: string;
  thread_id: string;
  turn_id: string;
  kind: "approval" | "question";
  summary: string;
  received_at: string;
}

/** `idle`: no turn yet. `waiting`: blocked on a request. `unknown`: the turn's record has been deleted. */
export const THREAD_STATUSES = ["idle", "running", "waiting", "completed", "failed", "cancelled", "unknown"] as const;
export type ThreadStatus = (typeof THREAD_STATUSES)[number];

export function isActive(status: ThreadStatus): boolean {
  return status === "running" || status === "waiting";
}

export interface TurnView {
  id: string;
  status: Exclude<ThreadStatus, "idle">;
  prompt: string;
  /** The answer; for a turn that has not completed, what it has written so far. */
  text: string;
  /** What a running turn last reported doing, such as a tool call or a retry. */
  activity?: string | undefined;
  error?: SeatError | undefined;
  started_at: string;
  finished_at: string | null;
  last_event_at: string;
  model?: string | undefined;
  usage?: Usage | undefined;
  cost_usd?: number | undefined;
  events?: ProgressEvent[] | undefined;
}

/** What a backend can do, beyond turns, queues and cancelling. */
export interface Capabilities {
  /** It takes a correction without being interrupted. */
  steer: boolean;
  effort: boolean;
  plan: boolean;
  service_tier: boolean;
  endpoint: boolean;
  sandboxes: readonly Sandbox[];
}

export interface ThreadView {
  id: string;
  name: string;
  backend: string;
  cwd: string;
  status: ThreadStatus;
  /** It is running, but nothing has been heard from it for ten minutes. */
  stale: boolean;
  settings: FullSettings;
  /** The backend's own id for the conversation. */
  session_id?: string | undefined;
  endpoint?: string | undefined;
  agent_name?: string | undefined;
  /** The start of its first prompt. */
  title?: string | undefined;
  cli_args?: string[] | undefined;
  settings_file?: string | undefined;
  worktree?: Pick<WorktreeReport, "path" | "branch" | "base"> | undefined;
  /** The session from a terminal that it began as a copy of. */
  forked_from?: string | undefined;
  /** The seat that the thread was made for. */
  seat?: string | undefined;
  tags: string[];
  favorited_at?: string | undefined;
  created_at: string;
  updated_at: string;
  turn_count: number;
  /** The running turn, or else the latest. */
  turn?: TurnView | undefined;
  queue: QueuedTurn[];
  requests: PendingRequest[];
}

/** A thread, or a session from a terminal, whose settings we do not know. */
export interface ListedThread extends Omit<ThreadView, "settings" | "turn_count"> {
  settings?: FullSettings | undefined;
  /** Left out for a session that is too long to be read for a listing. */
  turn_count?: number | undefined;
  origin?: "terminal" | undefined;
  /** The session's program is running, and has an inbox. */
  live?: boolean | undefined;
}

const TITLE_CHARS = 80;

/** Only the first paragraph counts, since attached files follow the prompt. */
export function deriveTitle(prompt: string): string {
  const [paragraph = ""] = prompt
    .trimStart()
    .slice(0, 10 * TITLE_CHARS)
    .split(/\n\s*\n/);
  return clip(oneLine(paragraph), TITLE_CHARS);
}
