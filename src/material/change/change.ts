import type { Masked, Note, Skipped } from "../material.js";

export type ChangeSource =
  /** Untracked files are included. `against` is HEAD by default. */
  | { kind: "working"; against?: string | undefined; fromMergeBase?: boolean | undefined }
  | { kind: "staged"; against?: string | undefined }
  /** `A..B`, `A...B` or `REV^!`. */
  | { kind: "range"; range: string }
  | { kind: "patch"; text: string };

export type GitSource = Exclude<ChangeSource, { kind: "patch" }>;

export interface DiffLine {
  mark: "added" | "removed" | "context";
  /** In the new file. A removed line has the number of the line that now follows it. */
  number: number;
  text: string;
}

export type FileStatus = "added" | "deleted" | "modified" | "renamed";

export interface ChangedFile {
  /** From the repository's top. */
  path: string;
  oldPath?: string | undefined;
  status: FileStatus;
  /** The new file with the removed lines in their places. Where only hunks are known, the numbers have gaps. */
  lines: DiffLine[];
  /** Of the new file, or of the old one after a deletion. Unknown when only hunks are known. */
  lineCount?: number | undefined;
  /** Sentences about what the lines cannot show, such as a new file mode. */
  remarks: string[];
  /** Of the file's patch as it was read. */
  sha256: string;
  /** Of its old and new text. Unlike its patch, these stay the same when the file is staged or committed. */
  textHashes?: [string, string] | undefined;
  /** The file changed because a submodule moved to another commit, which may be someone else's work. */
  fromSubmoduleUpdate?: boolean | undefined;
}

export interface Commit {
  id: string;
  message: string;
}

/** A change as it was gathered: whole, masked, and not yet fitted to any limit. */
export interface Change {
  files: ChangedFile[];
  /** Oldest first. */
  commits: Commit[];
  skipped: Skipped[];
  notes: Note[];
  masked: Masked[];
  warnings: string[];
  /** The repository's top folder. A patch has none. */
  top?: string | undefined;
  /** Commit ids. A first commit has no base. For uncommitted work, `head` is HEAD. */
  base?: string | undefined;
  head?: string | undefined;
}
