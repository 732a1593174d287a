import * as z from "zod";
import { checkFields, runControls, seatChoiceSchema, surroundings } from "../config/library-options.js";
import { requestSchema } from "../config/request-schema.js";
import { type AgentOptions, type LoopOptions, POLICIES, type RunOptions, type Task } from "../seats/agent.js";
import type { HookName } from "../seats/agent-hooks.js";
import { modelNameSchema, secondsSchema } from "../seats/schemas/common.js";

// JavaScript callers have no compiler, and a misspelt denyTools or hook would silently let everything through.

const callback = z.custom((value) => typeof value === "function", "give a function").optional();
const text = z.string().min(1);
const names = z.array(text).optional();
const variables = z.record(z.string(), z.string()).optional();

const commandSchema = z
  .string()
  .regex(/^[^\s*][^\n]*$/, "begin with a program's name, and use one line")
  // The shell would expand any other star to the names of files, which the model can make.
  .refine(
    (command) => command.startsWith("*") || !/(?:^|\s)[^\s/'"]*\*/.test(command.replace(/ \*$/, "")),
    'to allow arguments, end it with " *"; any other star must follow a folder, as in test/*.js',
  );

const hooks: Record<HookName, typeof callback> = {
  SessionStart: callback,
  UserPromptSubmit: callback,
  PreToolUse: callback,
  PermissionRequest: callback,
  PermissionDenied: callback,
  PostToolUse: callback,
  PostToolUseFailure: callback,
  SubagentStart: callback,
  SubagentStop: callback,
  PreCompact: callback,
  PostCompact: callback,
  Stop: callback,
  SessionEnd: callback,
};

/** `type` is allowed so that a server can be copied from another client's config. */
export const mcpServersSchema = z.record(
  z.string().regex(/^[A-Za-z][\w-]{0,29}$/, 'use up to 30 letters, digits, "_" and "-"'),
  z.union([
    z.strictObject({
      type: z.literal("stdio").optional(),
      command: text,
      args: z.array(z.string()).optional(),
      env: variables,
    }),
    z.strictObject({
      type: z.enum(["http", "sse"]).optional(),
      url: z.url({ protocol: /^https?$/ }),
      headers: variables,
    }),
  ]),
);

const loopOptions: Record<keyof LoopOptions, z.ZodType> = {
  allowTools: names,
  denyTools: names,
  canUseTool: callback,
  askUser: callback,
  hooks: z.strictObject(hooks).optional(),
  mcpServers: mcpServersSchema.optional(),
  subagents: z.record(text, z.strictObject({ description: text, instructions: text, tools: names })).optional(),
  maxTurns: z.int().positive().optional(),
  maxCostUsd: z.number().positive().optional(),
  maxRetries: z.int().min(0).optional(),
  maxToolOutputChars: z.int().min(100).optional(),
};

const agentOptions: Record<keyof AgentOptions, z.ZodType> = {
  seat: seatChoiceSchema.optional(),
  model: modelNameSchema.optional(),
  config: text.optional(),
  workspace: text.optional(),
  worktree: z.boolean().optional(),
  policy: z.enum(POLICIES).optional(),
  allowCommands: z.array(commandSchema).optional(),
  webSearch: z.boolean().optional(),
  systemPrompt: text.optional(),
  gitStatus: z.boolean().optional(),
  remember: z.boolean().optional(),
  bundledSkills: z.boolean().optional(),
  instructions: z.string().optional(),
  agentsMd: z.boolean().optional(),
  tools: z.array(z.looseObject({})).optional(),
  skills: text.optional(),
  timeout: secondsSchema.optional(),
  ...surroundings,
  ...loopOptions,
};

const { question, files, output_schema } = requestSchema.shape;
const task: Record<keyof Task, z.ZodType> = { instruction: question, files, skill: text.optional(), output_schema };
const runOptions: Record<keyof RunOptions, z.ZodType> = {
  resume: text.optional(),
  fork: text.optional(),
  ...runControls,
};

export function checkAgentOptions(options: AgentOptions): void {
  checkFields(agentOptions, options, "The agent's options");
}

export function checkRun(given: Task, options: RunOptions): void {
  checkFields(task, given, "The task");
  checkFields(runOptions, options, "The run's options");
}

export function listLoopOptions(options: AgentOptions): string[] {
  return Object.entries(options).flatMap(([name, value]) => (name in loopOptions && value !== undefined ? name : []));
}
