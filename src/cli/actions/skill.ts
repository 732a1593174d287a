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

function optionsOf({ host = [], project, force }: SkillFlags): SkillOptions {
  return { hosts: host, project, force };
}

function entry(word: string, { path }: SkillCopy, notes: string[]): string {
  return `${printable([`${word}: ${path}`, ...notes].join("\n  "))}\n`;
}

function readersOf({ hosts }: SkillCopy): string {
  return `For ${listed(hosts.map(({ name }) => name))}`;
}

function notesOn(copy: SkillChange): string[] {
  const { action, hosts, error = "", backups = [] } = copy;
  if (action === "failed") return [readersOf(copy), error, "Check that you can write to that folder."];
  if (action === "kept")
    return [readersOf(copy), "It was edited, or installed some other way.", "--force goes ahead, and keeps a backup."];
  const uses =
    action === "removed" ? [readersOf(copy)] : hosts.map(({ name, invocation }) => `In ${name}: ${invocation}`);
  return [...uses, ...backups.map((backup) => `Your edits are in ${backup}`)];
}

function report(copies: SkillChange[], json: boolean | undefined): void {
  if (json) printJson({ copies });
  else print(copies.map((copy) => entry(copy.action, copy, notesOn(copy))).join("") || "No copy is installed there.\n");
  if (copies.some(({ action }) => action === "kept" || action === "failed")) process.exitCode = EXIT.failed;
}

export function install(flags: SkillFlags): void {
  const host = currentHost();
  report(installSkill(optionsOf(flags), host), flags.json);
  if (!commandIsOnPath(host)) tell("warning: the skill runs `superbrain`, which is not on PATH. Install it globally.");
}

export function uninstall(flags: SkillFlags): void {
  report(uninstallSkill(optionsOf(flags), currentHost()), flags.json);
}

export function status(flags: SkillFlags): void {
  const copies = skillStatus(optionsOf(flags), currentHost());
  const notes = (copy: SkillCopy): string[] =>
    copy.state === "stale" || copy.state === "missing"
      ? [readersOf(copy), `Run: ${installCommand(copy)}`]
      : [readersOf(copy)];
  if (flags.json) printJson({ copies });
  else print(copies.map((copy) => entry(copy.state, copy, notes(copy))).join("") || "No host and no copy was found.\n");
}
