import { readErrno, readErrorMessage, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { listed } from "../base/text.js";
import { type CopyState, readCopyState, removeCopy, writeCopy } from "./copy.js";
import { HOST_NAMES, type HostAgent, hostAgents, isPresent, type SkillScope, skillFolder } from "./hosts.js";

export interface SkillOptions {
  /** With none, the hosts found on this machine. */
  hosts: string[];
  project?: boolean;
  /** Replace or remove an edited copy too, keeping the edited files as backups. */
  force?: boolean;
}

/** One folder of the skill, which may serve several hosts. */
export interface SkillCopy {
  path: string;
  scope: SkillScope;
  hosts: { name: string; invocation: string }[];
  state: CopyState | "unreadable";
}

export interface SkillChange extends SkillCopy {
  /** `kept` is an edited copy that was left as it is. */
  action: "installed" | "updated" | "unchanged" | "removed" | "kept" | "failed";
  backups?: string[];
  error?: string;
}

function readState(path: string): SkillCopy["state"] {
  try {
    return readCopyState(path);
  } catch (error) {
    if (readErrno(error) === undefined) throw error;
    return "unreadable";
  }
}

/** A copy lists the hosts that were asked for, and the others on this machine that read the same folder. */
function listCopies(agents: HostAgent[], named: string[], scope: SkillScope, host: Host): SkillCopy[] {
  const paths = new Set(agents.map((agent) => skillFolder(agent, scope, host)));
  return [...paths].map((path) => {
    const readers = hostAgents().filter((agent) => skillFolder(agent, scope, host) === path);
    const relevant = readers.filter((agent) => named.includes(agent.name) || isPresent(agent, host));
    const hosts = (relevant.length ? relevant : readers).map(({ name, invocation }) => ({ name, invocation }));
    return { path, scope, hosts, state: readState(path) };
  });
}

/** One folder that cannot be written does not stop the others. */
function change(copy: SkillCopy, action: SkillChange["action"], act: (folder: string) => string[]): SkillChange {
  try {
    const backups = act(copy.path);
    return { ...copy, state: readCopyState(copy.path), action, ...(backups.length ? { backups } : {}) };
  } catch (error) {
    return { ...copy, action: "failed", error: readErrorMessage(error) };
  }
}

export function installSkill({ hosts, project, force }: SkillOptions, host: Host): SkillChange[] {
  const candidates = hostAgents(hosts);
  const present = candidates.filter((agent) => isPresent(agent, host));
  const namedButAbsent = candidates.filter(({ name }) => hosts.includes(name) && !present.some((a) => a.name === name));
  const agents = [...present, ...namedButAbsent];
  if (agents.length === 0) {
    const hint = `Name one with --host: ${listed(HOST_NAMES, "or")}.`;
    throw new UsageError("not_found", "No host agent was found on this machine.", hint);
  }
  return listCopies(agents, hosts, project ? "project" : "user", host).map((copy) => {
    if (copy.state === "current") return { ...copy, action: "unchanged" };
    if (copy.state === "edited" && !force) return { ...copy, action: "kept" };
    return change(copy, copy.state === "missing" ? "installed" : "updated", writeCopy);
  });
}

export function uninstallSkill({ hosts, project, force }: SkillOptions, host: Host): SkillChange[] {
  return listCopies(hostAgents(hosts), hosts, project ? "project" : "user", host)
    .filter(({ state }) => state !== "missing")
    .map((copy) =>
      copy.state === "edited" && !force ? { ...copy, action: "kept" } : change(copy, "removed", removeCopy),
    );
}

/** Every copy that exists, for the user and in this project, and the place of each one that a host lacks. */
export function skillStatus({ hosts, project }: SkillOptions, host: Host): SkillCopy[] {
  const agents = hostAgents(hosts);
  const expected = agents.filter((agent) => hosts.length > 0 || isPresent(agent, host));
  const scopes: SkillScope[] = project ? ["project"] : ["user", "project"];
  const copies = scopes.flatMap((scope) => listCopies(agents, hosts, scope, host));
  const isExpected = ({ path }: SkillCopy): boolean =>
    expected.some((agent) => skillFolder(agent, project ? "project" : "user", host) === path);
  // In the home folder, the project's copies are the user's.
  const isFirst = ({ path }: SkillCopy, index: number): boolean => copies.findIndex((c) => c.path === path) === index;
  return copies.filter(isFirst).filter((copy) => copy.state !== "missing" || isExpected(copy));
}

/** The command that writes this copy and no other. */
export function installCommand({ hosts, scope }: SkillCopy): string {
  return `superbrain skill install --host ${hosts[0]?.name}${scope === "project" ? " --project" : ""}`;
}
