import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { computeHash } from "../base/hash.js";
import { packagePath } from "../base/package.js";
import { VERSION } from "../base/version.js";

/** `stale` is ours, untouched, from another version or incomplete. `edited` holds something that we did not write. */
export type CopyState = "missing" | "current" | "stale" | "edited";

/** Records what was written, which is how an old copy is told from an edited one. */
const RECEIPT = ".superbrain-install.json";
const receiptSchema = z.object({ schema_version: z.literal(1), files: z.record(z.string(), z.string()) });

const CODEX_POLICY = `interface:
  display_name: SuperBrain
  short_description: Ask a round table of AI CLIs
policy:
  allow_implicit_invocation: false
`;

/** Git may have changed the line ends of a project's copy, or of the package's own. */
function readText(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8").replaceAll("\r\n", "\n") : undefined;
}

/** Every copy has both markers of an explicit-only skill, because hosts read each other's folders. */
function skillFiles(): [name: string, text: string][] {
  const skill = readText(packagePath("SKILL.md"));
  if (skill === undefined) throw new Error(`${packagePath("SKILL.md")} is missing; install SuperBrain again`);
  return [
    ["SKILL.md", skill.replace("\n---\n", "\ndisable-model-invocation: true\n---\n")],
    ["agents/openai.yaml", CODEX_POLICY],
  ];
}

function readWrittenHashes(folder: string): Record<string, string> {
  try {
    return receiptSchema.parse(JSON.parse(readFileSync(join(folder, RECEIPT), "utf8"))).files;
  } catch {
    return {};
  }
}

function findEditedFiles(folder: string): string[] {
  const written = readWrittenHashes(folder);
  return skillFiles().flatMap(([name, wanted]) => {
    const found = readText(join(folder, name));
    return found === undefined || found === wanted || computeHash(found) === written[name] ? [] : [name];
  });
}

/** Other installers link the folder to a checkout or to a copy of their own, which is not ours to change. */
function isLink(folder: string): boolean {
  return existsSync(dirname(folder)) && (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink() ?? false);
}

export function readCopyState(folder: string): CopyState {
  const files = skillFiles().map(([name, wanted]) => ({ wanted, found: readText(join(folder, name)) }));
  if (files.every(({ wanted, found }) => found === wanted)) return "current";
  if (files.every(({ found }) => found === undefined)) return "missing";
  return isLink(folder) || findEditedFiles(folder).length ? "edited" : "stale";
}

/** Returns where the edits went. */
function backUpEdits(folder: string): string[] {
  return findEditedFiles(folder).map((name) => {
    let backup = join(folder, `${name}.bak`);
    for (let count = 2; existsSync(backup); count++) backup = join(folder, `${name}.bak${count}`);
    copyFileSync(join(folder, name), backup);
    return backup;
  });
}

/** Takes away our files and no others, and returns the backups of those that had been edited. */
export function removeCopy(folder: string): string[] {
  if (isLink(folder)) {
    rmSync(folder);
    return [];
  }
  if (!existsSync(folder)) return [];
  const backups = backUpEdits(folder);
  for (const name of [...skillFiles().map(([name]) => name), RECEIPT]) rmSync(join(folder, name), { force: true });
  for (const path of [join(folder, "agents"), folder]) {
    if (existsSync(path) && readdirSync(path).length === 0) rmdirSync(path);
  }
  return backups;
}

/** Returns the backups of any files that had been edited. */
export function writeCopy(folder: string): string[] {
  const backups = removeCopy(folder);
  const files = skillFiles();
  const hashes = Object.fromEntries(files.map(([name, text]) => [name, computeHash(text)]));
  files.push([RECEIPT, `${JSON.stringify({ schema_version: 1, version: VERSION, files: hashes }, null, 2)}\n`]);
  for (const [name, text] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return backups;
}
