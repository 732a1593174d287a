import { listDiffLines, splitHunks } from "../../material/change/excerpt.js";
import type { Attachment } from "../../material/material.js";

export type Sources = (path: string) => string | undefined;

/** A file whose length is known, or else the lines that a diff or an excerpt shows of it. */
export type SentFile = { path: string } & (
  | { lines: number }
  | { hunks: [first: number, last: number][]; isExcerpt?: true }
);

const DIFF_HEADER = /^(?:--- (.+)\r?\n\+\+\+ (.+)|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)/gm;

function countLines(text: string): number {
  const breaks = text.split("\n").length - 1;
  return text === "" || text.endsWith("\n") ? breaks : breaks + 1;
}

function wholeFile(path: string, text: string): SentFile {
  return { path, lines: countLines(text) };
}

function excerpt(path: string, text: string, firstLine: number): SentFile {
  return { path, hunks: [[firstLine, firstLine + countLines(text) - 1]], isExcerpt: true };
}

function diffPath(header: string): string {
  return (header.split("\t", 1)[0] ?? "").replace(/^"(.*)"$/, "$1").replace(/^[ab]\//, "");
}

function filesInDiff(diff: string): SentFile[] {
  const files: Extract<SentFile, { hunks: unknown }>[] = [];
  let deleted = false;
  for (const [, oldPath, newPath, oldFirst, oldCount = 1, newFirst, newCount = 1] of diff.matchAll(DIFF_HEADER)) {
    if (oldPath && newPath) {
      deleted = diffPath(newPath) === "/dev/null";
      files.push({ path: diffPath(deleted ? oldPath : newPath), hunks: [] });
    } else {
      // A deleted file has no new side to cite.
      const first = Number(deleted ? oldFirst : newFirst);
      files.at(-1)?.hunks.push([first, first + Math.max(Number(deleted ? oldCount : newCount) - 1, 0)]);
    }
  }
  return files;
}

function listFiles(attachment: Attachment): SentFile[] {
  const { kind, path, text, diff, first_line } = attachment;
  if (kind === "commits") return [];
  if (first_line) return [excerpt(path, text, first_line), ...filesInDiff(text)];
  if (!diff) return [kind === "diff" ? { path, hunks: [] } : wholeFile(path, text), ...filesInDiff(text)];
  const hunks = splitHunks(listDiffLines(attachment)).map((hunk): [number, number] => [
    hunk[0]?.number ?? 0,
    hunk.at(-1)?.number ?? 0,
  ]);
  const file = diff.line_count === undefined ? { path, hunks } : { path, lines: diff.line_count };
  return diff.old_path === undefined ? [file] : [file, { path: diff.old_path, hunks }];
}

/** Everything that a seat could have read, by the paths under which it may cite it. */
export class SentFiles {
  /** The texts of the attachments, and of the workspace's files that were looked up. */
  readonly texts: string[];
  private readonly files: SentFile[];
  private readonly found = new Map<string, SentFile[]>();
  private workspaceAnswered = false;

  constructor(
    private readonly attachments: readonly Attachment[],
    private readonly sources: Sources,
  ) {
    this.texts = attachments.map(({ text }) => text);
    this.files = attachments.flatMap(listFiles);
  }

  /** Whether seats could read files that are not attached, as far as the look-ups so far have shown. */
  get hasWorkspace(): boolean {
    return this.workspaceAnswered || this.attachments.length === 0;
  }

  /** The longest sent path with which a text ends. This finds paths with spaces or Chinese in them. */
  pathEnding(text: string): string | undefined {
    return this.files
      .flatMap(
        ({ path }) => [path, path.slice(path.lastIndexOf("/") + 1)].find((end) => end && text.endsWith(end)) ?? [],
      )
      .sort((a, b) => b.length - a.length)[0];
  }

  /** The files that a cited path may mean: by its exact path or, failing that, by its end. */
  matching(cited: string): SentFile[] {
    const path = cited.replaceAll("\\", "/").replace(/^\.\//, "");
    const files = this.found.get(path) ?? this.lookUp(path);
    this.found.set(path, files);
    return files;
  }

  private lookUp(path: string): SentFile[] {
    const exact = this.files.filter((file) => file.path === path);
    if (exact.some((file) => "lines" in file)) return exact;
    const text = this.sources(path);
    if (text !== undefined) {
      this.workspaceAnswered = true;
      this.texts.push(text);
      return [wholeFile(path, text), ...exact];
    }
    if (exact.length > 0) return exact;
    return this.files.filter((file) => file.path.endsWith(`/${path}`) || path.endsWith(`/${file.path}`));
  }
}
