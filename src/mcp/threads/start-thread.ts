import pLimit from "p-limit";
import * as z from "zod";
import type { ThreadView } from "../../seats/session/thread.js";
import type { ThreadAccess } from "../../threads/client/access.js";
import { chooseWithDefaults } from "../../threads/client/defaults.js";
import { refuseUnknownSession } from "../../threads/terminal/sessions.js";
import type { McpTool } from "../tool.js";
import { backend, findPreset, parseSettings, policy, text } from "./arguments.js";
import { type Json, jsonTool } from "./json-tool.js";
import { findSession } from "./lookup.js";
import { annotateTurnTool, deliver, deliveryView } from "./starting.js";
import { threadViews } from "./views.js";

const startInput = {
  name: z.string(),
  prompt: text.describe("The task. Without it, nothing runs."),
  cwd: text.describe("Where the agent works: the root folder, or one under it."),
  backend,
  agentName: text,
  fork: text.describe("The threadId of a session from a terminal, to begin as a copy of."),
  ...policy,
};
type StartInput = z.output<z.ZodObject<typeof startInput>>;

interface ThreadStart {
  thread: ThreadView;
  turn: Json | undefined;
  warnings: unknown;
  reused?: true;
}

/** Super Agents has one Claude thread for each name, and any number on Codex. */
function findNamesake(access: ThreadAccess, { name, cwd, model, fork, ...given }: StartInput): ThreadView | undefined {
  if (fork !== undefined) return undefined;
  const chosen = chooseWithDefaults({ backend: findPreset(given.backend), model }, access.defaults, access.host).backend
    .name;
  return chosen === "claude" ? access.list({ name: name.trim(), cwd, backend: chosen, limit: 1 })[0] : undefined;
}

async function startAgain(access: ThreadAccess, thread: ThreadView, given: StartInput): Promise<ThreadStart> {
  const { prompt } = given;
  const settings = parseSettings(given, thread.settings);
  if (prompt === undefined) await access.configure(thread, settings);
  const turn = prompt === undefined ? undefined : await deliver(access, thread, { prompt, settings, ifBusy: "steer" });
  return { thread: access.byId(thread.id), turn, warnings: turn?.warnings ?? [], reused: true };
}

async function start(access: ThreadAccess, given: StartInput): Promise<ThreadStart> {
  const namesake = findNamesake(access, given);
  if (namesake) return startAgain(access, namesake, given);
  const { name, prompt, agentName, fork } = given;
  const session =
    fork === undefined ? undefined : (findSession(access, { threadId: fork }) ?? refuseUnknownSession(fork));
  const { thread, turn_id, warnings } = await access.start({
    name,
    prompt,
    agentName,
    fork: session?.id,
    cwd: given.cwd ?? session?.cwd,
    backend: findPreset(given.backend) ?? session?.backend,
    settings: parseSettings(given),
  });
  return { thread, turn: turn_id === undefined ? undefined : deliveryView(thread, "started", turn_id), warnings };
}

export function startTool(access: ThreadAccess): McpTool {
  // Two calls with one name must not both find it free.
  const oneAtATime = pLimit(1);
  return jsonTool({
    name: "super_agents_start",
    title: "Start a thread",
    description: `Makes a named thread with another AI agent and, given a prompt, starts its first turn. It returns at \
once: follow the turn with super_agents_progress. The model, if given, picks the backend. On claude_code, a name \
that is in use means that same thread.`,
    input: startInput,
    annotations: annotateTurnTool(access),
    async run(given) {
      const { thread, turn, ...facts } = await oneAtATime(() => start(access, given));
      const { model, sandbox, approvals: approvalPolicy } = thread.settings;
      const type = sandbox.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
      const progress = turn
        ? { turnStarted: true, turn }
        : { turnStarted: false, nextStep: "Nothing is running yet. Give it its task with super_agents_start_turn." };
      return {
        ...threadViews(thread),
        cwd: thread.cwd,
        model,
        sandbox: { type },
        approvalPolicy,
        ...progress,
        ...facts,
      };
    },
  });
}
