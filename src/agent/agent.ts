import assert from "node:assert";
import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import type { Running } from "../base/running.js";
import { startRunning } from "../base/running.js";
import type { Agent, AgentEvent, AgentOptions, AgentResult, RunOptions, Task } from "../seats/agent.js";
import { addGitStatus } from "./git-status.js";
import { Memory } from "./memory.js";
import { planRun } from "./plan.js";
import { createProfile, type Profile } from "./profile.js";
import { executeRun } from "./run.js";
import { enterWorktrees, leaveWorktree } from "./worktrees.js";

interface AgentState {
  profile: Profile;
  memory: Memory | undefined;
}

const states = new WeakMap<Agent, AgentState>();

/** Every run is planned before any starts, so that a refusal still means that nothing was sent. */
async function runEach(
  agents: readonly AgentState[],
  task: string | Task,
  options: RunOptions,
  emit: (event: AgentEvent, agent: number) => void,
): Promise<AgentResult[]> {
  const begun: { state: AgentState; options: RunOptions }[] = [];
  const results: AgentResult[] = [];
  try {
    for (const state of agents) begun.push({ state, options: state.memory?.begin(options) ?? options });
    const planned = await Promise.all(begun.map((run) => planRun(run.state.profile, task, run.options)));
    const plans = await enterWorktrees(planned, addGitStatus);
    const runs = plans.map(async (plan, agent) => ({
      plan,
      result: await executeRun(plan, (event) => emit(event, agent)),
    }));
    for (const { plan, result } of await Promise.all(runs)) results.push(await leaveWorktree(plan, result));
    return results;
  } finally {
    for (const [index, { state }] of begun.entries()) state.memory?.end(results[index]);
  }
}

export function buildAgent(options: AgentOptions, host: Host): Agent {
  const state = { profile: createProfile(options, host), memory: options.remember ? new Memory() : undefined };
  const agent: Agent = {
    run: (task, runOptions = {}) =>
      startRunning(async (emit) => {
        const [result] = await runEach([state], task, runOptions, emit);
        assert(result);
        return result;
      }),
  };
  states.set(agent, state);
  return agent;
}

function findState(agent: Agent): AgentState {
  const state = states.get(agent);
  if (state) return state;
  throw new UsageError(
    "bad_usage",
    "runAll was given something that is not an agent.",
    "Make each with createAgent().",
  );
}

export function runTogether(
  agents: readonly Agent[],
  task: string | Task,
  options: RunOptions,
): Running<AgentEvent & { agent: number }, AgentResult[]> {
  return startRunning(async (emit) => {
    if (options.resume !== undefined && agents.length > 1) {
      throw new UsageError("bad_usage", "Only one agent can resume a conversation.", "Fork it instead.");
    }
    return runEach(agents.map(findState), task, options, (event, agent) => emit({ ...event, agent }));
  });
}
