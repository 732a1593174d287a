import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import type { Running } from "../base/running.js";
import { startRunning } from "../base/running.js";
import type { Agent, AgentEvent, AgentOptions, AgentResult, RunOptions, Task } from "../seats/agent.js";
import { planRun } from "./plan.js";
import { createProfile, type Profile } from "./profile.js";
import { executeRun } from "./run.js";
import { enterWorktree, enterWorktrees, leaveWorktree } from "./worktrees.js";

const profiles = new WeakMap<Agent, Profile>();

export function buildAgent(options: AgentOptions, host: Host): Agent {
  const profile = createProfile(options, host);
  const agent: Agent = {
    run: (task, runOptions = {}) =>
      startRunning(async (emit) => {
        const plan = await enterWorktree(await planRun(profile, task, runOptions));
        return leaveWorktree(plan, await executeRun(plan, emit));
      }),
  };
  profiles.set(agent, profile);
  return agent;
}

function findProfile(agent: Agent): Profile {
  const profile = profiles.get(agent);
  if (profile) return profile;
  throw new UsageError(
    "bad_usage",
    "runAll was given something that is not an agent.",
    "Make each with createAgent().",
  );
}

/** Every run is planned before any starts, so that a refusal still means that nothing was sent. */
export function runTogether(
  agents: readonly Agent[],
  task: string | Task,
  options: RunOptions,
): Running<AgentEvent & { agent: number }, AgentResult[]> {
  return startRunning(async (emit) => {
    if (options.resume !== undefined && agents.length > 1) {
      throw new UsageError("bad_usage", "Only one agent can resume a conversation.", "Fork it instead.");
    }
    const plans = await Promise.all(agents.map((agent) => planRun(findProfile(agent), task, options)));
    const runs = (await enterWorktrees(plans)).map(async (plan, agent) => ({
      plan,
      result: await executeRun(plan, (event) => emit({ ...event, agent })),
    }));
    const results: AgentResult[] = [];
    for (const { plan, result } of await Promise.all(runs)) results.push(await leaveWorktree(plan, result));
    return results;
  });
}
