import * as z from "zod";
import { SEVERITIES } from "./severity.js";
import { FINDING_STATUSES, FINDING_VERDICTS } from "./statuses.js";

export const severitySchema = z.enum(SEVERITIES);

const placeSchema = z.object({
  path: z.string().optional().describe("From the repository's top."),
  line: z.number().optional().describe("In the new file, corrected by the quotation."),
  quote: z.string().optional(),
  quote_missing: z.literal(true).optional().describe("The quoted code is not in what the seats were given."),
  outside_change: z.literal(true).optional().describe("The line is not one that the change touches."),
});
export type Place = z.infer<typeof placeSchema>;

const wording = { title: z.string(), why: z.string().optional(), fix: z.string().optional() };
const fingerprint = z.string().describe("Stays the same when lines move, and from one review to the next.");

/** A finding as one seat wrote it. */
export const findingReportSchema = z.object({
  ...wording,
  severity: severitySchema.optional(),
  ...placeSchema.shape,
  fingerprint,
});
export type FindingReport = z.infer<typeof findingReportSchema>;

export const findingVerdictSchema = z.object({
  id: z.string(),
  verdict: z.enum(FINDING_VERDICTS),
  severity: severitySchema.optional(),
  reason: z.string().optional(),
  same_as: z.string().optional(),
});
export type FindingVerdict = z.infer<typeof findingVerdictSchema>;

/** What the user made of a finding. */
export const decisionSchema = z.object({
  decision: z.enum(["accepted", "dismissed"]),
  reason: z.string().optional(),
});
export type Decision = z.infer<typeof decisionSchema>;

/** A finding of the review that this one continues, placed in today's code. */
export const earlierFindingSchema = findingReportSchema.extend({
  id: z.string(),
  part: z.number().optional().describe("Where it is examined. Absent when its file was left out of this review."),
  carried: z.boolean().describe("It is listed even if nobody raises it again."),
  user: decisionSchema.optional(),
});
export type EarlierFinding = z.infer<typeof earlierFindingSchema>;

/** Reports that are plainly the same finding, under the id that round 2 shows. */
export const findingGroupSchema = z.object({
  id: z.string(),
  part: z.number().optional(),
  reports: z.array(z.string()).describe('Each is a call\'s id or "earlier", then "#" and the report\'s number or id.'),
  unmerged: z.literal(true).optional().describe("The run has not merged this report yet, so its id may change."),
  examine: z.boolean().describe("Whether it is reason enough for a round 2."),
});
export type FindingGroup = z.infer<typeof findingGroupSchema>;

export const findingSchema = z.object({
  id: z.string(),
  status: z.enum(FINDING_STATUSES),
  severity: severitySchema,
  ...placeSchema.shape,
  ...wording,
  found_by: z.array(z.string()).describe("The seats that raised it in round 1."),
  reports: z.array(findingReportSchema.omit({ fingerprint: true }).extend({ seat: z.string() })),
  verdicts: z.array(findingVerdictSchema.omit({ id: true, same_as: true }).extend({ seat: z.string() })),
  duplicates: z.array(z.string()).optional().describe("Other ids that round 2 found to be this same finding."),
  fingerprint,
  since: z.enum(["new", "open", "dismissed"]).optional().describe("Set in a review that continues another."),
  user: decisionSchema.optional().describe("Recorded by dismiss or accept."),
});
export type Finding = z.infer<typeof findingSchema>;

export const coverageSchema = z.object({
  reviewed: z.array(z.string()),
  not_reviewed: z.array(z.object({ path: z.string(), reason: z.string() })),
});
export type Coverage = z.infer<typeof coverageSchema>;

export const pullRequestSchema = z.object({
  number: z.number(),
  url: z.string(),
  repository: z.string().describe("HOST/OWNER/NAME"),
  head: z.string().describe("The commit that was reviewed."),
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

export const reviewFactsSchema = z.object({
  branch: z.string().optional(),
  base: z.string().optional(),
  head: z.string().optional(),
  pull_request: pullRequestSchema.optional(),
  focus: z.string().optional(),
  continues: z.string().optional().describe("The earlier review that --again compared with."),
  first: z.string().optional().describe("The review with which that series began."),
  parts: z.array(z.array(z.string())).describe("The paths in each part."),
});
export type ReviewFacts = z.infer<typeof reviewFactsSchema>;

/** What a review adds to the audit record. */
export const reviewResultSchema = z.object({
  findings: z.array(findingSchema),
  fixed: z.array(findingSchema).describe("Findings of the earlier review that the seats no longer see.").optional(),
  coverage: coverageSchema,
  finding_groups: z.array(findingGroupSchema),
});
export type ReviewResult = z.infer<typeof reviewResultSchema>;
