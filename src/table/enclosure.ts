import { createHash } from "node:crypto";

export interface Enclosed {
  title: string;
  text: string;
}

/**
 * Puts each text between markers that end in a tag. The tag is a hash of all the texts, so none of them can contain
 * it, and none can close its own block or open another.
 */
export function enclose(blocks: readonly Enclosed[]): { tag: string; text: string } {
  const hash = createHash("sha256");
  for (const { title, text } of blocks) hash.update(`${title}\0${text}\0`);
  const tag = hash.digest("hex").slice(0, 16);
  return {
    tag,
    text: blocks
      .map(({ title, text }) => `<<<BEGIN ${title} ${tag}>>>\n${text}\n<<<END ${title} ${tag}>>>`)
      .join("\n\n"),
  };
}
