import { decode } from "../base/decode.js";
import { computeHash } from "../base/hash.js";
import { clip, grouped } from "../base/text.js";
import type { Git } from "../material/git.js";
import type { Attachment, Masked, Note } from "../material/material.js";
import type { Masker } from "../privacy/secrets.js";

/** The first of these that exists holds the team's rules. */
export const GUIDELINE_FILES = ["REVIEW.md", "AGENTS.md", "CLAUDE.md"];
const MAX_CHARS = 20_000;

export interface Guidelines {
  path: string;
  bytes: Buffer;
}

/** Read at the base, so that a change cannot rewrite the rules that it is reviewed by. */
export async function readGuidelines(git: Git, base: string): Promise<Guidelines | undefined> {
  for (const path of GUIDELINE_FILES) {
    const output = await git.runForBytes(
      ["cat-file", "--batch=%(objecttype)", "--follow-symlinks"],
      `${base}:${path}\n`,
    );
    if (output.toString("latin1", 0, 5) === "blob\n") return { path, bytes: output.subarray(5, -1) };
  }
  return undefined;
}

export function packGuidelines(
  { path, bytes }: Guidelines,
  mask: Masker,
): { attachment: Attachment; notes: Note[]; masked: Masked[] } {
  const { text, found } = mask(decode(bytes), { path });
  const note = `is cut to its first ${grouped(MAX_CHARS)} characters`;
  return {
    attachment: {
      kind: "guidelines",
      path,
      text: clip(text.trim(), MAX_CHARS),
      sha256: computeHash(bytes),
      bytes: bytes.length,
    },
    notes: text.trim().length > MAX_CHARS ? [{ path, note }] : [],
    masked: found.map((secret) => ({ where: path, ...secret })),
  };
}
