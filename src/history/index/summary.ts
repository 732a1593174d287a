import * as z from "zod";
import { USAGE_ERROR_CODES } from "../../base/errors.js";
import { clip, oneLine } from "../../base/text.js";
import { type Audit, statusSchema } from "../../runs/audit.js";
import { runFacts, stopSchema } from "../../runs/header.js";

const SUMMARY_CHARS = 300;

/** A run as one row of a list. */
export const runSummarySchema = z.object({
  id: z.string(),
  kind: runFacts.kind,
  status: statusSchema,
  stopped: stopSchema.shape.reason.optional(),
  started_at: z.string(),
  finished_at: z.string().nullable(),
  duration_ms: z.number(),
  question: z.string().describe("On one line, and cut short if long."),
  seats: z.array(
    z.object({ id: z.string(), label: z.string(), ok: z.boolean().describe("Whether all its calls succeeded.") }),
  ),
  leader: z.string().nullable().optional().describe("Of the latest tally."),
  confirmed_findings: z.number().optional().describe("Of a review, without those that were dismissed."),
  has_verdict: z.boolean(),
  scripted: z.boolean().optional(),
  follows: z.string().optional(),
  repository: runFacts.repository,
});
export type RunSummary = z.infer<typeof runSummarySchema>;

/** Why a run could not be read, wholly or in part. */
export const runProblemSchema = z.object({
  id: z.string(),
  code: z.enum(USAGE_ERROR_CODES),
  message: z.string(),
  hint: z.string(),
});
export type RunProblem = z.infer<typeof runProblemSchema>;

export function summarizeRun(audit: Audit): RunSummary {
  const { id, kind, status, started_at, finished_at, duration_ms, scripted, follows } = audit;
  return {
    id,
    kind,
    status,
    stopped: audit.stopped?.reason,
    started_at,
    finished_at,
    duration_ms,
    question: clip(oneLine(audit.question), SUMMARY_CHARS),
    seats: audit.seats.map((seat) => ({
      id: seat.id,
      label: seat.label,
      ok: seat.rounds.length > 0 && seat.rounds.every(({ ok }) => ok),
    })),
    leader: audit.tally.at(-1)?.leader,
    confirmed_findings: audit.findings?.filter(
      ({ status, user }) => status === "confirmed" && user?.decision !== "dismissed",
    ).length,
    has_verdict: audit.verdict !== undefined,
    scripted,
    follows,
    repository: audit.repository,
  };
}

/** Without the keys: those that threads and batches use, such as "file", would match every run of theirs. */
function listValues(value: unknown): unknown[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(listValues) : [value];
}

/** What a search looks through. Attached files are left out, and so is the sealed baseline. */
export function searchableText({ question, request, seats, chair, verdict, metadata }: Audit): string {
  const answers = [...seats, ...(chair ? [chair] : [])].flatMap((seat) => seat.rounds.map((round) => round.text));
  return [
    question,
    request?.context,
    request?.constraints,
    request?.choices,
    answers,
    verdict?.text,
    listValues(metadata),
  ]
    .flat()
    .join("\n");
}
