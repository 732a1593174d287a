import { currentHost } from "../../base/host.js";
import { listed, printable } from "../../base/text.js";
import { commandIsOnPath } from "../../skill/hosts.js";
import {
  installCommand,
  installSkill,
  type SkillChange,
  type SkillCopy,
  type SkillOptions,
  skillStatus,
  uninstallSkill,
} from "../../skill/installer.js";
import { EXIT } from "../exit-codes.js";
import { print, printJson, tell } from "../print.js";

export interface SkillFlags {
  host?: string[];
  project?: boolean;
  force?: boolean;
  json?: boolean;
}

function parseOptions({ host = [], project, force }: SkillFlags): SkillOptions {
  return { hosts: host, project, force };
}

function entry(word: string, { path }: SkillCopy, notes: string[]): string {
  return `${printable([`${word}: ${path}`, ...notes].join("\n  "))}\n`;
}

function listHosts({ hosts }: SkillCopy): string {
  return `For ${listed(hosts.map(({ name }) => name))}`;
}

function describeChange(copy: SkillChange): string[] {
  const { action, hosts, error = "", backups = [] } = copy;
  if (action === "failed") return [listHosts(copy), error, "Check that you can write to that folder."];
  if (action === "kept")
    return [
      listHosts(copy),
      "It was edited, or installed some other way.",
      "Use --force to continue; it keeps a backup.",
    ];
  const uses =
    action === "removed" ? [listHosts(copy)] : hosts.map(({ name, invocation }) => `In ${name}: ${invocation}`);
  return [...uses, ...backups.map((backup) => `Your edits are in ${backup}`)];
}

function report(copies: SkillChange[], json: boolean | undefined): void {
  if (json) printJson({ copies });
  else
    print(
      copies.map((copy) => entry(copy.action, copy, describeChange(copy))).join("") || "No copy is installed there.\n",
    );
  if (copies.some(({ action }) => action === "kept" || action === "failed")) process.exitCode = EXIT.failed;
}

export function install(flags: SkillFlags): void {
  const host = currentHost();
  report(installSkill(parseOptions(flags), host), flags.json);
  if (!commandIsOnPath(host)) tell("warning: the skill runs `superbrain`, which is not on PATH. Install it globally.");
}

export function uninstall(flags: SkillFlags): void {
  report(uninstallSkill(parseOptions(flags), currentHost()), flags.json);
}

export function status(flags: SkillFlags): void {
  const copies = skillStatus(parseOptions(flags), currentHost());
  const notes = (copy: SkillCopy): string[] =>
    copy.state === "stale" || copy.state === "missing"
      ? [listHosts(copy), `Run: ${installCommand(copy)}`]
      : [listHosts(copy)];
  if (flags.json) printJson({ copies });
  else
    print(
      copies.map((copy) => entry(copy.state, copy, notes(copy))).join("") ||
        "No host agent or installed copy was found.\n",
    );
}
