// What GitHub says of a pull request and its files.
import * as z from "zod";
import { createEmptyPatch, type FilePatch, parsePatch } from "../../material/change/patch.js";
import type { Api } from "./api.js";

export const commitIdSchema = z.object({ sha: z.string().regex(/^[\da-f]+$/) });

const pullSchema = z.object({
  html_url: z.string(),
  title: z.string(),
  body: z.string().nullable(),
  changed_files: z.number(),
  base: commitIdSchema,
  head: commitIdSchema.extend({ ref: z.string() }),
});
export type Pull = z.infer<typeof pullSchema>;

const pullFileSchema = z.object({
  filename: z.string(),
  previous_filename: z.string().optional(),
  status: z.string(),
  /** The id of the new content. */
  sha: z.string().nullable(),
  /** Absent for a binary file, a large diff, and a file whose content did not change. */
  patch: z.string().optional(),
});
export type PullFile = z.infer<typeof pullFileSchema>;

export function readPull(api: Api, number: number): Promise<Pull> {
  return api.get(`pulls/${number}`, pullSchema);
}

export function listPullFiles(api: Api, number: number): Promise<PullFile[]> {
  return api.list(`pulls/${number}/files`, pullFileSchema);
}

/** What GitHub's diff shows of a file, with its lines as text. */
export function parseHunks({
  filename,
  patch,
}: PullFile): Pick<FilePatch, "lines" | "oldLacksNewline" | "newLacksNewline"> {
  const name = JSON.stringify(filename);
  const [parsed = createEmptyPatch()] = parsePatch(Buffer.from(`--- ${name}\n+++ ${name}\n${patch ?? ""}\n`));
  const { lines, oldLacksNewline, newLacksNewline } = parsed;
  const decoded = lines.map((line) => ({ ...line, text: Buffer.from(line.text, "latin1").toString() }));
  return { lines: decoded, oldLacksNewline, newLacksNewline };
}
