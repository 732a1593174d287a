import type { Host } from "../../base/host.js";
import { stateFolder } from "../../base/state-folder.js";
import { createMasker } from "../../privacy/secrets.js";

const MAX_CHARS = 400_000;

export interface Attachments {
  /** Files, folders and globs to send with the prompt, and "-" for `stdin`. */
  files?: string[] | undefined;
  stdin?: AsyncIterable<Buffer> | undefined;
}

/** The prompt followed by its files, masked. The warnings say what was masked, shortened or left out. */
export async function attachFiles(
  prompt: string,
  { files = [], stdin }: Attachments,
  host: Host,
): Promise<{ prompt: string; warnings: string[] }> {
  if (files.length === 0) return { prompt, warnings: [] };
  const [{ gatherMaterial }, { describeMaterial }, { encloseFiles }] = await Promise.all([
    import("../../material/gather.js"),
    import("../../report/material-lines.js"),
    import("../../table/enclosed-files.js"),
  ]);
  const budget = { chars: MAX_CHARS, usedChars: 0, hint: "Send fewer files; a thread can read its folder itself." };
  const input = { files, stdin, forbidden: [stateFolder(host)], budget, mask: createMasker(host.env) };
  const material = await gatherMaterial(input, host);
  return {
    prompt: `${prompt}\n\n${encloseFiles(material.attachments)}`,
    warnings: [...material.warnings, ...describeMaterial({ ...material, images: [] })],
  };
}
