import { resolve } from "node:path";
import { loadEncoding } from "../base/decode.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import type { Masker } from "../privacy/secrets.js";
import type { Change } from "./change/change.js";
import { type ChangeSelection, chooseChangeSource } from "./change/selection.js";
import { type Budget, badMaterial, Collection } from "./collection.js";
import { FileGatherer } from "./files.js";
import type { Attachment, Image, Material } from "./material.js";
import { createPathFilter, type PathPatterns } from "./path-filter.js";
import { resolveRealPath, shownPath } from "./paths.js";
import { namesStdin } from "./read/line-range.js";
import type { Scope } from "./scope.js";

export interface MaterialInput extends ChangeSelection, PathPatterns {
  /** Files, folders, globs, and "-" for `stdin`. */
  files: string[];
  stdin?: Buffer | AsyncIterable<Buffer> | undefined;
  /** Of the files that have no byte order mark; UTF-8 by default. */
  encoding?: string | undefined;
  /** Where relative names start; by default, the working folder. */
  base?: string;
  /** Nothing outside this folder is read. */
  root?: string;
  /** Files and folders that no seat may see. */
  forbidden: string[];
  baselineSha256?: string;
  /** What a follow-up carries, and the folder at which its paths start. New material of the same name replaces it. */
  earlier?: { attachments: Attachment[]; images: Image[]; folder?: string | undefined } | undefined;
  /** Without it, an image is refused. */
  takesImages?: boolean;
  budget: Budget;
  mask: Masker;
}

async function addFiles({ files, stdin }: MaterialInput, scope: Scope): Promise<void> {
  const gatherer = new FileGatherer(scope, stdin);
  const problems: string[] = [];
  for (const name of new Set(files)) {
    const problem = name ? await gatherer.addEntry(name) : "is not a name";
    if (problem) problems.push(`${namesStdin(name) ? "Standard input" : name || '""'} ${problem}.`);
  }
  if (problems.length === 0) return;
  const images = scope.takesImages ? "images (PNG, JPEG, GIF or WebP), " : "";
  throw badMaterial(
    problems.join("\n"),
    `Name text files, ${images}folders, globs or FILE:FROM-TO; paths start at ${scope.base}.`,
  );
}

function renameEarlier<Piece extends Attachment | Image>(pieces: Piece[], folder: string, host: Host): Piece[] {
  return pieces.map((piece) =>
    ["file", "image"].includes(piece.kind) && folder !== host.cwd
      ? { ...piece, path: shownPath(resolve(folder, expandHome(piece.path, host)), host) }
      : piece,
  );
}

/** Reads and masks everything that a request names. Whatever is wrong is a UsageError, raised before anything is sent. */
export async function gatherMaterial(input: MaterialInput, host: Host): Promise<Material> {
  const real = (path: string): string => resolveRealPath(resolve(host.cwd, path));
  const base = real(input.base ?? ".");
  const root = input.root === undefined ? undefined : real(input.root);
  const forbidden = input.forbidden.map(real);
  const encoding = input.encoding === undefined ? undefined : await loadEncoding(input.encoding);
  const source = chooseChangeSource(input);
  let change: Change | undefined;
  let changeSha256: string | undefined;
  if (source) {
    const { gatherChange, hashChange, refuseEmptyChange } = await import("./change/gather.js");
    change = await gatherChange(source, { ...input, root, forbidden, encoding }, { ...host, cwd: base });
    refuseEmptyChange(change, source);
    changeSha256 = hashChange(change);
  }
  // A diff names its files from the repository's top, so the other files are named from there too.
  const folder = change?.top ?? input.earlier?.folder ?? resolveRealPath(host.cwd);
  const collection = new Collection(input.budget, input.mask);
  const scope: Scope = {
    host: { ...host, cwd: folder },
    base,
    root,
    forbidden,
    baselineSha256: input.baselineSha256,
    encoding,
    mask: input.mask,
    takesImages: input.takesImages ?? false,
    filter: createPathFilter(input, base, change?.top),
    collection,
  };
  await addFiles(input, scope);
  const { attachments = [], images = [], folder: earlierFolder = folder } = input.earlier ?? {};
  for (const image of renameEarlier(images, earlierFolder, scope.host)) collection.addImage(image);
  const earlier = renameEarlier(attachments, earlierFolder, scope.host).filter((one) => !collection.has(one));
  if (change || earlier.length > 0) (await import("./change/pack.js")).packChange(change, earlier, collection);
  return { ...collection.finish(), warnings: change?.warnings ?? [], folder, changeSha256 };
}
