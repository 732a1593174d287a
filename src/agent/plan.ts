import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { readErrorMessage, UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { stateFolder } from "../base/state-folder.js";
import { gatherMaterial } from "../material/gather.js";
import type { Material } from "../material/material.js";
import { resolveRealPath } from "../material/paths.js";
import { Workspace } from "../material/workspace.js";
import { findSourceFolder, type Worktree } from "../material/worktree.js";
import type { MaskOptions } from "../privacy/secrets.js";
import { isInsideSeat } from "../process/environment.js";
import { maskedCopy } from "../runs/journal-masking.js";
import { isLocked } from "../runs/lock.js";
import { runFolder } from "../runs/paths.js";
import type { RunOptions, Task } from "../seats/agent.js";
import type { Message } from "../seats/loop/model.js";
import type { Tool } from "../seats/loop/tool.js";
import type { OutputCheck } from "../table/output-schema.js";
import { findConversation, readMessages, type StoredLink } from "./conversations.js";
import { checkRun } from "./options.js";
import { refuseUnpricedLimit } from "./pricing.js";
import type { Profile } from "./profile.js";
import { buildPrompt } from "./prompt.js";
import { chooseSkills } from "./task-skills.js";
import { skillTool } from "./tools/skill.js";

const MAX_TASK_CHARS = 400_000;

/** A run that is ready to start: everything that can be refused has been. Its text is masked. */
export interface AgentPlan {
  profile: Profile;
  task: Task;
  options: RunOptions;
  workspace: string;
  /** Holds the workspace, once the run has entered it. */
  worktree?: Worktree | undefined;
  earlier: StoredLink | undefined;
  messages: Message[];
  material: Material;
  prompt: string;
  systemPrompt: string | undefined;
  instructions: string;
  outputSchema: Task["output_schema"];
  tools: Tool[];
  mask(text: string, options?: MaskOptions): string;
  checkOutput: OutputCheck | undefined;
}

function fullPath(path: string, host: Host): string {
  return resolve(host.cwd, expandHome(path, host));
}

export function refuseIfRunning({ run }: StoredLink, host: Host): void {
  if (!isLocked(runFolder(host, run))) return;
  throw new UsageError(
    "busy",
    `That conversation is still running, as ${run}.`,
    `Wait, or run: superbrain cancel ${run}`,
  );
}

function findEarlierRun({ host, runtime }: Profile, { resume, fork }: RunOptions): StoredLink | undefined {
  const reference = resume ?? fork;
  if (reference === undefined) return undefined;
  if (resume && fork) throw new UsageError("bad_usage", "A run cannot both resume and fork.", "Choose one.");
  const link = findConversation(host, reference);
  if (link.runtime !== runtime.name) {
    const message = `${link.seat} holds that conversation, and ${runtime.seat.label} cannot go on with it.`;
    throw new UsageError("unsupported", message, `Use the seat ${link.seat_spec ?? link.seat}, or start anew.`);
  }
  refuseIfRunning(link, host);
  return link;
}

function resolveWorkspace(
  { options, host, runtime }: Profile,
  earlier: StoredLink | undefined,
  forks: boolean,
): string {
  const given = resolveRealPath(fullPath(options.workspace ?? earlier?.workspace ?? ".", host));
  // The same options again mean the worktree that they made, not another beside it.
  const source = options.worktree && earlier?.worktree && findSourceFolder(earlier.worktree, earlier.workspace);
  const folder = earlier && given === source ? earlier.workspace : given;
  // A worktree that was removed is made again.
  const isOwnWorktree = earlier?.worktree !== undefined && folder === earlier.workspace;
  if (!isOwnWorktree && !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError("bad_usage", `The workspace ${folder} is not a folder.`, "Name one that exists.");
  }
  const moves = folder !== earlier?.workspace || (options.worktree && (forks || !isOwnWorktree));
  if (earlier && runtime.agent?.boundToFolder && moves) {
    throw new UsageError(
      "unsupported",
      `${runtime.seat.label} keeps a conversation with its folder.`,
      `Use ${earlier.workspace}${options.worktree ? ", with no new worktree." : ""}`,
    );
  }
  return folder;
}

async function projectInstructions(folder: string, mask: AgentPlan["mask"]): Promise<string> {
  // Through the workspace, so that a link of that name cannot send a file from elsewhere.
  const workspace = new Workspace(folder, { confined: true, mask });
  try {
    return `# The project's AGENTS.md\n${(await workspace.load(await workspace.locate("AGENTS.md"))).text}`;
  } catch (error) {
    throw new UsageError(
      "bad_material",
      readErrorMessage(error),
      `Write ${join(folder, "AGENTS.md")}, or do not ask for it.`,
    );
  }
}

export async function planRun(profile: Profile, given: string | Task, options: RunOptions): Promise<AgentPlan> {
  const { host, masker, runtime, options: agent } = profile;
  const task = typeof given === "string" ? { instruction: given } : given;
  checkRun(task, options);
  await refuseUnpricedLimit(profile);
  if (isInsideSeat(host)) {
    throw new UsageError("refused", "A seat or an agent cannot start another agent.", "Do the task yourself.");
  }
  const mask = (text: string, source?: MaskOptions): string => masker(text, source).text;
  const earlier = findEarlierRun(profile, options);
  const workspace = resolveWorkspace(profile, earlier, options.fork !== undefined);
  const { offered, named, warnings } = await chooseSkills(profile, task.skill);
  await Promise.all(profile.tools.map((tool) => tool.prepare?.()));
  const budget = {
    chars: MAX_TASK_CHARS,
    usedChars: task.instruction.length,
    hint: "Send fewer files; the agent can read the workspace itself.",
  };
  const material = await gatherMaterial(
    { files: task.files ?? [], forbidden: [stateFolder(host)], budget, mask: masker },
    host,
  );
  const project =
    existsSync(workspace) || !earlier?.worktree ? workspace : findSourceFolder(earlier.worktree, workspace);
  const instructions = [agent.instructions, agent.agentsMd && (await projectInstructions(project, mask))];
  return {
    profile,
    task,
    options,
    workspace,
    earlier,
    messages: earlier && runtime.name === "loop" ? readMessages(host, earlier.run) : [],
    material: { ...material, warnings: [...material.warnings, ...warnings] },
    prompt: mask(buildPrompt(task, material, named)),
    systemPrompt: agent.systemPrompt && mask(agent.systemPrompt),
    outputSchema: maskedCopy(task.output_schema, masker),
    instructions: mask(instructions.filter(Boolean).join("\n\n")),
    tools: offered.length > 0 ? [...profile.tools, skillTool(offered, mask)] : profile.tools,
    mask,
    checkOutput:
      task.output_schema && (await import("../table/output-schema.js")).compileOutputSchema(task.output_schema),
  };
}
