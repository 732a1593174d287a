import { computeHash } from "../../base/hash.js";
import { badMaterial } from "../collection.js";
import type { DiffLine, FileStatus } from "./change.js";

/** One file's part of a patch. Each character of its lines is one byte, since files differ in encoding. */
export interface FilePatch {
  path: string;
  oldPath?: string | undefined;
  status: FileStatus;
  oldMode?: string | undefined;
  newMode?: string | undefined;
  oldBlob?: string | undefined;
  newBlob?: string | undefined;
  binary: boolean;
  lines: DiffLine[];
  oldLacksNewline: boolean;
  newLacksNewline: boolean;
  sha256: string;
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };
const GIT_HEADER = "diff --git ";
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const NO_FILE = "/dev/null";
/** Mail programs and editors strip the space from an empty context line. */
const MARKS: Record<string, DiffLine["mark"]> = {
  "+": "added",
  "-": "removed",
  " ": "context",
  "": "context",
  "\r": "context",
};

/** Git quotes a name as C does when it holds a quote, a backslash or a control character. */
function parseName(written: string): string {
  const readEscape = (_: string, octal: string | undefined, letter: string): string =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter);
  const bytes = written.startsWith('"') ? written.slice(1, -1).replace(/\\(?:([0-7]{3})|(.))/g, readEscape) : written;
  return Buffer.from(bytes, "latin1").toString();
}

/** Drops the `a/` and `b/` of a pair of names, or whichever two folders were compared. */
function choosePath(oldName: string, newName: string): string {
  const dropFolder = (name: string): string => name.slice(name.indexOf("/") + 1);
  if (oldName === newName) return newName;
  if (dropFolder(oldName) === dropFolder(newName)) return dropFolder(newName);
  return (newName === NO_FILE ? oldName : newName).replace(/^[ab]\//, "");
}

/** The header names the file twice, and a name may hold spaces, so the middle is the only safe cut. */
function parseGitHeader(line: string): string {
  const names = line.slice(GIT_HEADER.length);
  const middle = Math.floor(names.length / 2);
  return choosePath(parseName(names.slice(0, middle)), parseName(names.slice(middle + 1)));
}

function readHeaderLine(patch: FilePatch, line: string): void {
  const [, field, value = ""] =
    /^(old mode|new mode|new file mode|deleted file mode|rename from|rename to|copy to|index) (.*)$/s.exec(line) ?? [];
  if (field === "old mode" || field === "deleted file mode") patch.oldMode = value;
  if (field === "new mode" || field === "new file mode") patch.newMode = value;
  if (field === "new file mode") patch.status = "added";
  if (field === "deleted file mode") patch.status = "deleted";
  if (field === "rename to" || field === "copy to") patch.path = parseName(value);
  if (field === "rename from") {
    patch.oldPath = parseName(value);
    patch.status = "renamed";
  }
  if (field === "index") [patch.oldBlob, patch.newBlob] = value.split(/\.\.| /);
  if (line.startsWith("Binary files ") || line === "GIT binary patch") patch.binary = true;
}

export function createEmptyPatch(): FilePatch {
  const endings = { oldLacksNewline: false, newLacksNewline: false };
  return { path: "", status: "modified", binary: false, lines: [], ...endings, sha256: "" };
}

class PatchParser {
  readonly #patches: FilePatch[] = [];
  readonly #lines: string[];
  #index = 0;

  constructor(bytes: Buffer) {
    this.#lines = bytes.toString("latin1").replace(/\n$/, "").split("\n");
  }

  /** Text around the files, such as a mail's headers, is passed over. */
  parse(): FilePatch[] {
    while (this.#index < this.#lines.length) {
      if (/^diff --(?:cc|combined) /.test(this.#peek())) {
        throw badMaterial("The patch is a merge's combined diff.", "Compare with one parent: git diff REV^ REV");
      }
      if (this.#peek().startsWith(GIT_HEADER) || this.#isAtNames()) this.#readFile();
      else this.#index++;
    }
    return this.#patches;
  }

  #peek(offset = 0): string {
    return (this.#lines[this.#index + offset] ?? "").replace(/\r$/, "");
  }

  #isAtNames(): boolean {
    return this.#peek().startsWith("--- ") && this.#peek(1).startsWith("+++ ") && this.#peek(2).startsWith("@@ ");
  }

  #readFile(): void {
    const start = this.#index;
    const patch = createEmptyPatch();
    const hasGitHeader = this.#peek().startsWith(GIT_HEADER);
    if (hasGitHeader) {
      patch.path = parseGitHeader(this.#peek());
      for (this.#index++; /^(?!diff )[a-zBG]/.test(this.#peek()); this.#index++) readHeaderLine(patch, this.#peek());
    }
    if (this.#isAtNames()) this.#readNames(patch, hasGitHeader);
    while (HUNK_HEADER.test(this.#peek())) this.#readHunk(patch);
    patch.sha256 = computeHash(Buffer.from(this.#lines.slice(start, this.#index).join("\n"), "latin1"));
    this.#patches.push(patch);
  }

  #readNames(patch: FilePatch, hasGitHeader: boolean): void {
    const readName = (offset: number): string => parseName(this.#peek(offset).slice(4).split("\t")[0] ?? "");
    const [oldName, newName] = [readName(0), readName(1)];
    if (oldName === NO_FILE) patch.status = "added";
    if (newName === NO_FILE) patch.status = "deleted";
    if (!hasGitHeader || patch.status === "modified") patch.path = choosePath(oldName, newName);
    this.#index += 2;
  }

  /** The header's counts say where a hunk ends, so no line of content can pass for a header. */
  #readHunk(patch: FilePatch): void {
    const [, oldCount = 1, newStart, newCount = 1] = HUNK_HEADER.exec(this.#peek()) ?? [];
    let oldLeft = Number(oldCount);
    let newLeft = Number(newCount);
    let number = Number(newStart) + (newLeft === 0 ? 1 : 0);
    this.#index++;
    while (oldLeft > 0 || newLeft > 0) {
      const line = this.#lines[this.#index];
      const mark = line === undefined ? undefined : MARKS[line.charAt(0)];
      if (mark !== "added") oldLeft--;
      if (mark !== "removed") newLeft--;
      if (line === undefined || !mark || oldLeft < 0 || newLeft < 0) {
        const message = `The patch of ${patch.path} is cut short or damaged at line ${this.#index + 1}.`;
        throw badMaterial(message, "Pass it exactly as git diff prints it.");
      }
      patch.lines.push({ mark, number: mark === "removed" ? number : number++, text: line.slice(1) });
      this.#index++;
      if (this.#lines[this.#index]?.startsWith("\\")) {
        patch.oldLacksNewline ||= mark !== "added";
        patch.newLacksNewline ||= mark !== "removed";
        this.#index++;
      }
    }
  }
}

/** Reads the output of git or of `diff -u`. A hunk header's trailing text is dropped, because it can quote a secret. */
export function parsePatch(bytes: Buffer): FilePatch[] {
  return new PatchParser(bytes).parse();
}
