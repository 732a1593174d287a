import { createWorktree, findSourceFolder, restoreWorktree } from "../material/worktree.js";
import { removeUnchangedWorktree } from "../material/worktree-report.js";
import type { AgentResult } from "../seats/agent.js";
import type { AgentPlan } from "./plan.js";

/** A conversation that began in a worktree goes on there. Only a fork can ask for another. */
async function enterWorktree(plan: AgentPlan): Promise<AgentPlan> {
  const { profile, options, earlier, workspace, material } = plan;
  const { host, runtime } = profile;
  const own = workspace === earlier?.workspace ? earlier.worktree : undefined;
  if (own && !(profile.options.worktree && options.fork)) {
    return { ...plan, worktree: await restoreWorktree(own, workspace, host) };
  }
  if (!profile.options.worktree) return plan;
  const source = own ? findSourceFolder(own, workspace) : workspace;
  const { worktree, cwd, warnings } = await createWorktree(source, runtime.seat.id, host);
  const noted = { ...material, warnings: [...material.warnings, ...warnings] };
  return { ...plan, worktree, workspace: cwd, material: noted };
}

/** Gives a worktree to each run that wants one, or to none. One at a time, since git's bookkeeping has no lock. */
export async function enterWorktrees(
  plans: AgentPlan[],
  finishPlan: (plan: AgentPlan) => Promise<AgentPlan>,
): Promise<AgentPlan[]> {
  const entered: AgentPlan[] = [];
  try {
    for (const plan of plans) entered.push(await enterWorktree(plan));
    return await Promise.all(entered.map(finishPlan));
  } catch (error) {
    for (const { worktree, profile } of entered) if (worktree) await removeUnchangedWorktree(worktree, profile.host);
    throw error;
  }
}

/** Adds what changed in the run's worktree to its result, and removes the worktree if nothing did. */
export async function leaveWorktree({ worktree, profile }: AgentPlan, result: AgentResult): Promise<AgentResult> {
  return worktree ? { ...result, worktree: await removeUnchangedWorktree(worktree, profile.host) } : result;
}
