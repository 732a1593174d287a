import type { JournalEntry } from "../../runs/journal.js";
import { createPlainProgress } from "./plain.js";

/** A reader of a run's journal that shows it on stderr. */
export interface Progress {
  accept(entry: JournalEntry): void;
  end(): void;
}

export async function createProgress(): Promise<Progress> {
  const canRedraw = process.stderr.isTTY && process.env.TERM !== "dumb";
  return canRedraw ? (await import("./live.js")).createLiveProgress() : createPlainProgress();
}
