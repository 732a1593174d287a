// What was posted is recorded in the posts themselves, as hidden comments, since a CI job keeps no state between runs.
import * as z from "zod";
import { clip } from "../../base/text.js";
import type { Finding } from "../../runs/findings/schema.js";
import { FINDING_STATUSES } from "../../runs/findings/statuses.js";

const findingMarkSchema = z.object({
  type: z.literal("finding"),
  fingerprint: z.string(),
  status: z.enum(FINDING_STATUSES),
  path: z.string().optional(),
  line: z.number().optional(),
  title: z.string(),
  why: z.string().optional(),
});
export type FindingMark = z.infer<typeof findingMarkSchema>;

const markSchema = z.union([
  findingMarkSchema,
  z.object({ type: z.literal("review"), head: z.string(), status: z.string() }),
]);
export type Mark = z.infer<typeof markSchema>;

/** At the start of a line, where a model's text never is. */
const MARK = /^<!-- superbrain:v1 ([A-Za-z\d+/=]+) -->\r?$/gm;
/** Enough to recognise a finding in other words. */
const WHY_CHARS = 300;

export function createFindingMark({ fingerprint, status, path, line, title, why }: Finding): FindingMark {
  return {
    type: "finding",
    fingerprint,
    status,
    path: path && clip(path, 300),
    line,
    title,
    why: why && clip(why, WHY_CHARS),
  };
}

export function formatMark(mark: Mark): string {
  return `<!-- superbrain:v1 ${Buffer.from(JSON.stringify(mark)).toString("base64")} -->`;
}

/** A mark that someone has edited into nonsense is passed over. */
export function readMarks(body: string): Mark[] {
  return [...body.matchAll(MARK)].flatMap(([, encoded = ""]) => {
    try {
      return markSchema.parse(JSON.parse(Buffer.from(encoded, "base64").toString()));
    } catch {
      return [];
    }
  });
}
