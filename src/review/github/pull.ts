// What GitHub says of a pull request and its files.
import * as z from "zod";
import type { DiffLine } from "../../material/change/change.js";
import { parsePatch } from "../../material/change/patch.js";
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

/** The lines that GitHub's diff shows of a file. */
export function parseHunks({ filename, patch }: PullFile): DiffLine[] {
  if (!patch) return [];
  const name = JSON.stringify(filename);
  const [parsed] = parsePatch(Buffer.from(`--- ${name}\n+++ ${name}\n${patch}\n`));
  return (parsed?.lines ?? []).map((line) => ({ ...line, text: Buffer.from(line.text, "latin1").toString() }));
}
