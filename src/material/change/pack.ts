import type { Collection } from "../collection.js";
import type { Attachment } from "../material.js";
import type { Change, ChangedFile } from "./change.js";
import { packCommits } from "./commits.js";
import { describeFile, restoreChangedFile } from "./excerpt.js";
import { createSmallExcerpt, fitFiles } from "./fit.js";

/** Of the room that the changed lines leave. The rest is for context. */
const COMMITS_SHARE = 0.25;

/** A diff counts with its marks and its heading. Line numbers do not count, as for a file. */
function measure({ path, text, diff }: Attachment): number {
  if (!diff) return text.length;
  return (
    path.length + describeFile(diff).length + text.length + diff.hunks.reduce((sum, { marks }) => sum + marks.length, 0)
  );
}

function measureSmallest(files: ChangedFile[]): number {
  return files.reduce((sum, file) => sum + measure(createSmallExcerpt(file, "none")), 0);
}

/** A submodule's new commit can bring any amount of other people's work, so its files give way before a refusal. */
function dropSubmoduleUpdates(files: ChangedFile[], collection: Collection): ChangedFile[] {
  const own = files.filter((file) => !file.fromSubmoduleUpdate);
  if (own.length === 0 || measureSmallest(files) <= collection.room) return files;
  for (const { path } of files.filter((file) => file.fromSubmoduleUpdate)) {
    collection.skip(path, "changed with its submodule's commit, and does not fit the limit");
  }
  return own;
}

/** Fits a change, and what a follow-up carries, into the room that the collection has left. */
export function packChange(change: Change | undefined, earlier: Attachment[], collection: Collection): void {
  const { files: newFiles = [], commits = [], skipped = [], notes = [], masked = [] } = change ?? {};
  for (const { path, reason, code } of skipped) collection.skip(path, reason, code);
  collection.addMasked(masked);

  const newPaths = new Set(newFiles.map(({ path }) => path));
  const earlierFiles: ChangedFile[] = [];
  for (const attachment of earlier) {
    const { kind, path, diff } = attachment;
    if (kind === "commits" ? commits.length > 0 : kind === "diff" && newPaths.has(path)) continue;
    if (diff) earlierFiles.push(restoreChangedFile(attachment, diff));
    else collection.addPacked(attachment, measure(attachment), { isEarlier: true });
  }
  const files = dropSubmoduleUpdates([...earlierFiles, ...newFiles], collection);

  const messages = packCommits(commits, (collection.room - measureSmallest(files)) * COMMITS_SHARE);
  if (messages.attachment) collection.addPacked(messages.attachment, measure(messages.attachment));
  const fitted = fitFiles(files, collection.room, measure);
  for (const [index, attachment] of fitted.attachments.entries()) {
    collection.addPacked(attachment, measure(attachment), { isEarlier: index < earlierFiles.length });
  }
  for (const { path, note } of [...notes, ...fitted.notes, ...(messages.note ? [messages.note] : [])]) {
    collection.note(path, note);
  }
}
