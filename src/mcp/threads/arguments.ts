// The groups of arguments that Super Agents' tools share, and what they mean for our threads.
import * as z from "zod";
import { UsageError } from "../../base/errors.js";
import { APPROVAL_POLICIES, sandboxSchema, THREAD_STATUSES, type ThreadSettings } from "../../seats/session/thread.js";

export const text = z.string().optional();
export const flag = z.boolean().optional();
const count = z.number().min(1).transform(Math.floor);

const BACKENDS = ["codex", "claude_code", "openbase_cloud", "openbase_cloud_codex"] as const;
export const backend = z.enum(BACKENDS).optional();

export const query = {
  name: text,
  backend,
  cwd: text,
  status: z.enum(THREAD_STATUSES).exclude(["idle"]).optional(),
  favorite: flag,
  limit: count.optional(),
  includeInactive: flag,
  prefer: z.enum(["latest_active", "latest_any"]).optional(),
  threadId: text,
  turnId: text,
};
export type Query = z.output<z.ZodObject<typeof query>>;

export const namedQuery = { ...query, name: z.string() };

export const detail = {
  includePreview: z.boolean().default(true),
  previewLength: count.default(160),
  includeTurn: flag,
  includeItems: flag,
  full: flag,
  finalOnly: flag,
  maxItems: count.default(10),
  maxOutputChars: count.default(1200),
  fields: z.array(z.string()).optional(),
};
export type Detail = z.output<z.ZodObject<typeof detail>>;

const SANDBOX_TYPES = {
  readOnly: "read-only",
  workspaceWrite: "workspace-write",
  dangerFullAccess: "danger-full-access",
} as const;

export const approvalPolicySchema = z
  .enum([...APPROVAL_POLICIES, "on-failure"])
  .transform((name) => (name === "on-failure" ? "on-request" : name));

export const policy = {
  model: text.describe("Only when the user asks for one, such as opus or gpt-5.5."),
  reasoningEffort: text,
  serviceTier: text,
  mode: z.enum(["default", "plan"]).optional(),
  developerInstructions: text.describe("Standing guidance, and never the task."),
  approvalPolicy: approvalPolicySchema.optional(),
  sandboxPolicy: sandboxSchema.optional(),
  sandbox: sandboxSchema.optional().describe("Another name for sandboxPolicy."),
  sandboxType: z.enum(["readOnly", "workspaceWrite", "dangerFullAccess"]).optional(),
};
type PolicyArguments = z.output<z.ZodObject<typeof policy>>;

export function parseSettings(given: PolicyArguments, current: ThreadSettings = {}): ThreadSettings {
  return {
    model: given.model,
    effort: given.reasoningEffort,
    // Clients send the default tier to backends that have none.
    service_tier: given.serviceTier === "standard" && !current.service_tier ? undefined : given.serviceTier,
    plan: given.mode && given.mode === "plan",
    instructions: given.developerInstructions,
    approvals: given.approvalPolicy,
    sandbox: given.sandboxPolicy ?? given.sandbox ?? (given.sandboxType && SANDBOX_TYPES[given.sandboxType]),
  };
}

/** The preset that a backend's name stands for. */
export function findPreset(name: Query["backend"]): string | undefined {
  if (name === undefined || name === "codex") return name;
  if (name === "claude_code") return "claude";
  throw new UsageError(
    "unsupported",
    `${name} is Openbase's own cloud service, which SuperBrain does not reach.`,
    "Use codex or claude_code, which run on the user's own login.",
  );
}
