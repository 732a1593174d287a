import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readClock } from "../base/clock.js";
import { PRIVATE_FILE } from "../base/state-folder.js";
import { makePrivateFolder } from "./private-file.js";

// A new or deleted run shows in the runs folder's own time stamp. A write to an old run does not, so its writer
// leaves an empty file named after the run. No name is used twice: clearing one hint never clears a later one.

export interface IndexHint {
  id: string;
  clear(): void;
}

function hintsFolder(runs: string): string {
  return join(dirname(runs), "reopened");
}

/** Call it while holding the run's lock. */
export function hintAtChange(run: string): void {
  const folder = hintsFolder(dirname(run));
  try {
    makePrivateFolder(folder);
    writeFileSync(join(folder, `${basename(run)}.${process.pid}-${readClock()}`), "", { mode: PRIVATE_FILE });
  } catch {
    // The index then sees the change when it next checks every run.
  }
}

export function readHints(runs: string): IndexHint[] {
  const folder = hintsFolder(runs);
  try {
    return readdirSync(folder).map((name) => ({
      id: name.replace(/\..*/, ""),
      clear: () => rmSync(join(folder, name), { force: true }),
    }));
  } catch {
    return [];
  }
}
