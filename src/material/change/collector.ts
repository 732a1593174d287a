import { join } from "node:path";
import { counted, grouped } from "../../base/text.js";
import type { Masker } from "../../privacy/secrets.js";
import { badMaterial, MAX_FILES, SMALLER_DIFF_HINT } from "../collection.js";
import type { Skipped } from "../material.js";
import type { PathFilter } from "../path-filter.js";
import { isWithin } from "../paths.js";
import { BASELINE_COPY, WITHHELD } from "../scope.js";
import { type Content, listNotes, readContent, type TextContent } from "../text-file.js";
import type { Change, ChangedFile } from "./change.js";
import { describeGenerated, mayHoldCredentials } from "./file-kinds.js";
import { listNames } from "./git-diff.js";
import { compareTexts, joinLines, type Side, selectSide, splitLines } from "./lines.js";
import { maskChangedFile } from "./masking.js";
import type { FilePatch } from "./patch.js";

export interface CollectorRules {
  /** The real folder at which the change's paths start. */
  top: string;
  /** Real paths. */
  forbidden: readonly string[];
  filter: PathFilter;
  baselineSha256: string | undefined;
  encoding: string | undefined;
  mask: Masker;
}

/** What git knows about a file besides its patch. */
export interface FileFacts {
  isWhole: boolean;
  isIgnored?: boolean | undefined;
  generatedAttribute?: boolean | undefined;
  fromSubmoduleUpdate?: boolean | undefined;
}

type Candidate = { file: ChangedFile; facts: FileFacts; undecodable: number };

/** Notebooks and style sheets embed images this way. A model can read nothing in them. */
const BASE64_RUN = /(?<![A-Za-z0-9+/])(?=[A-Za-z0-9+/]{0,200}[+/])[A-Za-z0-9+/]{2000,}={0,2}/g;

function listRemarks(patch: FilePatch, before: string, after: string): string[] {
  const { status, oldMode, newMode, oldLacksNewline, newLacksNewline } = patch;
  const remarks: string[] = [];
  if (oldMode && newMode) remarks.push(`Its mode changed from ${oldMode} to ${newMode}.`);
  if (status === "added" && newMode === "120000") remarks.push("It is a symbolic link.");
  if (!before || !after) return remarks;
  if (oldLacksNewline !== newLacksNewline)
    remarks.push(`The final newline was ${newLacksNewline ? "removed" : "added"}.`);
  const usesCrlf = after.includes("\r\n");
  if (before.includes("\r\n") !== usesCrlf) remarks.push(`Line endings changed to ${usesCrlf ? "CRLF" : "LF"}.`);
  return remarks;
}

/** Decides what of a change may be sent, whether it comes from git or from a patch, and records the rest. */
export class ChangeCollector {
  readonly #change: Change = { files: [], commits: [], skipped: [], notes: [], masked: [], warnings: [] };
  readonly #candidates: Candidate[] = [];
  #admitted = 0;

  constructor(readonly rules: CollectorRules) {}

  skip(path: string, reason: string, code?: Skipped["code"]): void {
    this.#change.skipped.push({ path, reason, ...(code && { code }) });
  }

  note(path: string, note: string): void {
    this.#change.notes.push({ path, note });
  }

  /** Whether a file is wanted and allowed, by its names alone. If not, it is listed as left out. */
  admit(file: { path: string; oldPath?: string | undefined }): boolean {
    const { top, forbidden, filter } = this.rules;
    const objection = filter.findObjection(join(top, file.path));
    const isForbidden = listNames(file).some((name) => forbidden.some((place) => isWithin(place, join(top, name))));
    if (objection) this.skip(file.path, objection, "filtered");
    else if (isForbidden) this.skip(file.path, WITHHELD);
    else if (++this.#admitted > MAX_FILES) {
      throw badMaterial(`The change is more than ${counted(MAX_FILES, "file")}.`, SMALLER_DIFF_HINT);
    }
    return !objection && !isForbidden;
  }

  addPatch(patch: FilePatch, facts: FileFacts): void {
    const decodeSide = (side: Side): Content => {
      const text = joinLines(selectSide(patch.lines, side));
      const lacksNewline = side === "old" ? patch.oldLacksNewline : patch.newLacksNewline;
      return readContent(Buffer.from(lacksNewline ? text.slice(0, -1) : text, "latin1"), this.rules.encoding);
    };
    const [before, after] = [decodeSide("old"), decodeSide("new")];
    if (!patch.binary && before.kind === "text" && after.kind === "text") this.addTexts(patch, before, after, facts);
    else this.#addBinary(patch, facts);
  }

  /** Keeps the patch's own marks if it has a line for each line of the texts, and otherwise compares them. */
  addTexts(patch: FilePatch, before: TextContent, after: TextContent, facts: FileFacts): void {
    const { path, oldPath, status, sha256 } = patch;
    const { baselineSha256 } = this.rules;
    if (before.sha256 === baselineSha256 || after.sha256 === baselineSha256) {
      this.skip(path, BASELINE_COPY);
      return;
    }
    const sides = [
      { lines: selectSide(patch.lines, "old"), texts: splitLines(before.text) },
      { lines: selectSide(patch.lines, "new"), texts: splitLines(after.text) },
    ];
    const isAligned = sides.every(({ lines, texts }) => lines.length === texts.length);
    for (const { lines, texts } of isAligned ? sides : []) {
      for (const [index, line] of lines.entries()) line.text = texts[index] ?? "";
    }
    const lines = isAligned ? patch.lines : compareTexts(before.text, after.text);
    // A patch has no lines when only the name or the mode changed.
    const isCounted = status === "added" || status === "deleted" || (facts.isWhole && lines.length > 0);
    const lineCount = isCounted ? sides[status === "deleted" ? 0 : 1]?.texts.length : undefined;
    const remarks = listRemarks(patch, before.text, after.text);
    const { fromSubmoduleUpdate } = facts;
    const textHashes: [string, string] = [status === "added" ? "" : before.sha256, after.sha256];
    const file = { path, oldPath, status, lines, lineCount, remarks, sha256, textHashes, fromSubmoduleUpdate };
    this.#candidates.push({ file, facts, undecodable: Math.max(before.undecodable, after.undecodable) });
  }

  /** Leaves out generated files, unless they are named or are all that changed, and masks the rest. */
  finish(): Change {
    const { top, filter } = this.rules;
    const candidates = this.#candidates.sort(
      (a, b) => Number(a.file.path > b.file.path) - Number(a.file.path < b.file.path),
    );
    const reasons = candidates.map(({ file, facts }) =>
      filter.isNamed(join(top, file.path)) ? undefined : describeGenerated(file, facts.generatedAttribute),
    );
    const isAllGenerated = reasons.every(Boolean);
    for (const [index, candidate] of candidates.entries()) {
      const reason = isAllGenerated ? undefined : reasons[index];
      if (reason) this.skip(candidate.file.path, `${reason}; --path with its name sends it`, "generated");
      else this.#keep(candidate);
    }
    return this.#change;
  }

  #addBinary({ path, oldPath, status, sha256 }: FilePatch, facts: FileFacts): void {
    this.skip(path, "is binary to git, so the diff says only that it changed");
    const remarks = ["It is binary, so its content is not shown."];
    const { fromSubmoduleUpdate } = facts;
    const file = { path, oldPath, status, lines: [], remarks, sha256, fromSubmoduleUpdate };
    this.#candidates.push({ file, facts, undecodable: 0 });
  }

  #keep({ file, facts, undecodable }: Candidate): void {
    this.#change.masked.push(...maskChangedFile(file, this.rules.mask));
    const isPrivate = facts.isIgnored || listNames(file).some(mayHoldCredentials);
    if (isPrivate && file.lines.some(({ mark }) => mark === "context")) {
      file.lines = file.lines.filter(({ mark }) => mark !== "context");
      const why = facts.isIgnored ? "is ignored by git" : "may hold credentials";
      this.note(file.path, `${why}, so only its changed lines are sent`);
    }
    let replacedChars = 0;
    const describeRun = (run: string): string => {
      replacedChars += run.length;
      return `[${grouped(run.length)} characters of Base64]`;
    };
    for (const line of file.lines) {
      if (line.text.endsWith("\r")) line.text = line.text.slice(0, -1);
      if (line.text.length >= 2000) line.text = line.text.replace(BASE64_RUN, describeRun);
    }
    if (replacedChars > 0) this.note(file.path, `is sent without ${grouped(replacedChars)} characters of Base64`);
    for (const note of listNotes({ undecodable })) this.note(file.path, note);
    this.#change.files.push(file);
  }
}
