import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import { findHomeFolder } from "../base/home.js";
import type { Host } from "../base/host.js";
import { listed } from "../base/text.js";
import { findProgram } from "../process/executable.js";

export type SkillScope = "user" | "project";

/** A program that can run the skill. */
export interface HostAgent {
  name: string;
  /** One of these on PATH, or one of `homes` in the home folder, means that it is installed. */
  programs: string[];
  homes: string[];
  /** Where it looks for skills: from the home folder, and from the project. */
  user: string;
  project: string;
  /** How the user starts the skill. */
  invocation: string;
}

/** Most hosts read this folder besides their own, and some warn when they find one skill twice. */
const SHARED = { user: ".agents/skills", project: ".agents/skills" };
const BY_NAME = "ask for SuperBrain by name";

const HOST_AGENTS: readonly HostAgent[] = [
  {
    name: "claude",
    programs: ["claude"],
    homes: [".claude"],
    user: ".claude/skills",
    project: ".claude/skills",
    invocation: "/superbrain",
  },
  { name: "codex", programs: ["codex"], homes: [".codex"], ...SHARED, invocation: "$superbrain" },
  { name: "cursor", programs: ["cursor", "cursor-agent"], homes: [".cursor"], ...SHARED, invocation: "/superbrain" },
  {
    name: "windsurf",
    programs: ["windsurf"],
    homes: [".codeium/windsurf"],
    user: ".codeium/windsurf/skills",
    project: ".windsurf/skills",
    invocation: "@superbrain",
  },
  { name: "gemini", programs: ["gemini"], homes: [".gemini"], ...SHARED, invocation: BY_NAME },
  { name: "kimi", programs: ["kimi"], homes: [".kimi-code", ".kimi"], ...SHARED, invocation: "/skill:superbrain" },
  { name: "qoder", programs: ["qoderclicn"], homes: [".qoder-cn"], ...SHARED, invocation: "/superbrain" },
  // Qoder's international edition has folders of its own.
  {
    name: "qoder",
    programs: ["qodercli", "qoder"],
    homes: [".qoder"],
    user: ".qoder/skills",
    project: ".qoder/skills",
    invocation: "/superbrain",
  },
  { name: "qwen", programs: ["qwen"], homes: [".qwen"], ...SHARED, invocation: "/superbrain" },
  {
    name: "opencode",
    programs: ["opencode"],
    homes: [".config/opencode", ".opencode"],
    ...SHARED,
    invocation: BY_NAME,
  },
];

export const HOST_NAMES: readonly string[] = [...new Set(HOST_AGENTS.map(({ name }) => name))];

export function isPresent({ programs, homes }: HostAgent, host: Host): boolean {
  return (
    homes.some((folder) => existsSync(join(findHomeFolder(host), folder))) ||
    programs.some((program) => findProgram(program, host))
  );
}

/** Every edition of the hosts with these names; with no name, of all hosts. */
export function hostAgents(names: readonly string[] = []): HostAgent[] {
  const unknown = names.find((name) => !HOST_NAMES.includes(name));
  if (unknown !== undefined) {
    const hint = `The hosts are ${listed(HOST_NAMES)}.`;
    throw new UsageError("bad_usage", `There is no host called ${JSON.stringify(unknown)}.`, hint);
  }
  return HOST_AGENTS.filter(({ name }) => names.length === 0 || names.includes(name));
}

export function skillFolder(agent: HostAgent, scope: SkillScope, host: Host): string {
  if (scope === "project") return join(host.cwd, agent.project, "superbrain");
  const moved = agent.name === "claude" && host.env.CLAUDE_CONFIG_DIR;
  return join(moved ? resolve(host.cwd, moved, "skills") : join(findHomeFolder(host), agent.user), "superbrain");
}

/** The skill calls `superbrain` by name, so a copy run from a checkout is of no use to it. */
export function commandIsOnPath(host: Host): boolean {
  return findProgram("superbrain", host) !== undefined;
}
