// Turns a pull request's files into a change with whole files, as git would give it.
import { computeHash } from "../../base/hash.js";
import type { DiffLine, FileStatus } from "../../material/change/change.js";
import type { ChangeCollector } from "../../material/change/collector.js";
import { joinLines, type Side, selectSide, splitLines } from "../../material/change/lines.js";
import { createEmptyPatch, type FilePatch } from "../../material/change/patch.js";
import { readContent } from "../../material/text-file.js";
import type { Api } from "./api.js";
import { findFile, readBlob, readFile } from "./contents.js";
import { type PullFile, parseHunks } from "./pull.js";

export interface FileReading {
  api: Api;
  collector: ChangeCollector;
  mergeBase: string;
}

const STATUSES: Record<string, FileStatus> = { added: "added", removed: "deleted", renamed: "renamed" };
const NOTHING = Buffer.alloc(0);

function describeFile({ filename, previous_filename, status, sha, patch }: PullFile): FilePatch {
  const oldPath = status === "renamed" ? previous_filename : undefined;
  const sha256 = computeHash(`${sha}\n${patch}`);
  return { ...createEmptyPatch(), path: filename, oldPath, status: STATUSES[status] ?? "modified", sha256 };
}

/** The patch of a new or deleted file is the whole file, though only in UTF-8. */
export function needsDownload({ status, patch }: PullFile, encoding: string | undefined): boolean {
  return !patch || (status === "added" ? encoding !== undefined : status !== "removed");
}

/** The new file's lines, with the hunks' marks and with the removed lines in their places. */
function fillHunks(hunks: DiffLine[], texts: string[]): DiffLine[] {
  const added = new Set(hunks.filter(({ mark }) => mark === "added").map(({ number }) => number));
  const kept = texts.map((text, index): DiffLine => {
    return { mark: added.has(index + 1) ? "added" : "context", number: index + 1, text };
  });
  return [...hunks.filter(({ mark }) => mark === "removed"), ...kept].sort((a, b) => a.number - b.number);
}

async function addWithPatch(file: PullFile, { api, collector }: FileReading): Promise<void> {
  const { encoding } = collector.rules;
  const isWanted = needsDownload(file, encoding);
  const bytes = isWanted && file.sha ? await readBlob(api, file.sha) : undefined;
  const content = bytes && readContent(bytes, encoding);
  const whole = content?.kind === "text" ? content : undefined;
  const { lines: hunks, ...endings } = parseHunks(file);
  const lines = whole ? fillHunks(hunks, splitLines(whole.text)) : hunks;
  const readSide = (side: Side): ReturnType<typeof readContent> =>
    readContent(Buffer.from(joinLines(selectSide(lines, side))));
  const [before, after] = [readSide("old"), whole ?? readSide("new")];
  const facts = { isWhole: !isWanted || whole !== undefined };
  if (before.kind === "text" && after.kind === "text")
    collector.addTexts({ ...describeFile(file), ...endings, lines }, before, after, facts);
  else collector.addPatch({ ...describeFile(file), binary: true }, facts);
}

/** GitHub does not say why a patch is missing, so both versions are compared here. */
async function addWithoutPatch(file: PullFile, { api, collector, mergeBase }: FileReading): Promise<void> {
  const patch = describeFile(file);
  const facts = { isWhole: true };
  const old =
    patch.status === "added" ? undefined : await findFile(api, mergeBase, file.previous_filename ?? patch.path);
  if (patch.status !== "deleted" && old?.sha === file.sha) return collector.addPatch(patch, facts);
  const oldBytes = patch.status === "added" ? NOTHING : old && (await readFile(api, old));
  const newBytes = patch.status === "deleted" ? NOTHING : oldBytes && file.sha && (await readBlob(api, file.sha));
  if (!oldBytes || !newBytes)
    return collector.skip(patch.path, "has no diff on GitHub, and is too large or is not a file");
  const { encoding } = collector.rules;
  const [before, after] = [readContent(oldBytes, encoding), readContent(newBytes, encoding)];
  if (before.kind === "text" && after.kind === "text") collector.addTexts(patch, before, after, facts);
  else collector.addPatch({ ...patch, binary: true }, facts);
}

export function addFile(file: PullFile, reading: FileReading): Promise<void> {
  return file.patch ? addWithPatch(file, reading) : addWithoutPatch(file, reading);
}
