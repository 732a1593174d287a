import * as z from "zod";
import { UsageError } from "../base/errors.js";
import { checked, wrapValue } from "../config/check.js";
import { checkFields, runControls } from "../config/library-options.js";
import { composeDigest } from "../report/digest.js";
import { renderMarkdown } from "../report/markdown.js";
import { buildReport } from "../report/report.js";
import { composeTranscript } from "../report/transcript.js";
import { renderReview as renderInFormat } from "../review/formats/render.js";
import { type Audit, auditSchema } from "../runs/audit.js";
import { checkOptions } from "./host.js";
import type { StoppableOptions } from "./options.js";

const formatSchema = z.enum(["markdown", "sarif", "github"]);

function checkRecord(audit: Audit): void {
  if (auditSchema.pick({ id: true, kind: true, status: true }).safeParse(audit).success) return;
  const hint = "Await consult(), review() or readRun(), and pass the result.";
  throw new UsageError("bad_usage", "That is not a run's record.", hint);
}

function checkReview(audit: Audit): void {
  checkRecord(audit);
  if (audit.kind !== "review")
    throw new UsageError("bad_usage", `Run ${audit.id} is not a review.`, "Use renderDigest().");
}

/** The Markdown that the command prints for a run; with `full`, that of `show --full`. */
export function renderDigest(audit: Audit, options: { full?: boolean | undefined } = {}): string {
  checkRecord(audit);
  checkFields({ full: z.boolean().optional() }, options, "The options");
  const compose = (options.full ?? audit.unsaved) ? composeTranscript : composeDigest;
  return renderMarkdown(compose(buildReport(audit)));
}

/** A review as a pull request's comment, as SARIF, or as annotations for GitHub Actions. */
export function renderReview(audit: Audit, format: "markdown" | "sarif" | "github" = "markdown"): string {
  checkReview(audit);
  return renderInFormat(audit, checked(formatSchema, wrapValue(format, "The format", "bad_usage")));
}

/** Leaves a review on the pull request that it read, as `--post` does. `posted` is false if nothing was new. */
export async function postReview(
  audit: Audit,
  options: StoppableOptions = {},
): Promise<{ url: string; posted: boolean }> {
  checkReview(audit);
  const host = checkOptions(options, { signal: runControls.signal });
  const { id, status, review } = audit;
  if (!review?.pull_request) {
    const hint = "Pass pr to review(), or get a comment's text from renderReview().";
    throw new UsageError("bad_usage", `Review ${id} is not of a pull request.`, hint);
  }
  if (status === "running" || status === "failed") {
    throw new UsageError("refused", `Review ${id} is incomplete, so it was not posted.`, "Finish it with resume().");
  }
  const { postReview: post } = await import("../review/github/post.js");
  const { url, isNew } = await post(audit, review.pull_request, { host, signal: options.signal });
  return { url, posted: isNew };
}
