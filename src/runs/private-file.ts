import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../base/state-folder.js";

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
}

/** A reader sees the old file or the new one, never a part. */
export function writeAtomically(path: string, text: string): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { mode: PRIVATE_FILE });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
