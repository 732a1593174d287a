// What --format and --post do with a review, on every command that has them.
import { UsageError } from "../../base/errors.js";
import { currentHost } from "../../base/host.js";
import { counted } from "../../base/text.js";
import type { Audit } from "../../runs/audit.js";
import { EXIT } from "../exit-codes.js";
import { print, tell } from "../print.js";
import type { PublishFlags } from "./flags.js";

/** A background process would have nobody to tell that its post had failed. */
export function refusePublishingDetached({ format, post, detach }: PublishFlags & { detach?: boolean }): void {
  if (!detach || (!format && !post)) return;
  const options = [format && `--format ${format}`, post && "--post"].filter(Boolean).join(" ");
  const hint = `Start the run with --detach alone, and then: superbrain wait ID ${options}`;
  throw new UsageError("bad_usage", `${options} needs the result, and --detach does not wait for it.`, hint);
}

/** Call it before waiting for a stored run, or paying for more of it. */
export function checkPublishable({ id, kind, review }: Audit, { format = "digest", post }: PublishFlags): void {
  if (kind !== "review" && (format !== "digest" || post)) {
    const message = `${post ? "--post" : `--format ${format}`} is for reviews, and run ${id} is not a review.`;
    throw new UsageError("bad_usage", message, "Find one with: superbrain history --kind review");
  }
  if (post && !review?.pull_request) {
    const hint = `To comment all the same: superbrain show ${id} --format markdown | gh pr comment --body-file -`;
    throw new UsageError("bad_usage", `Review ${id} was not made with --pr, so it has nowhere to be posted.`, hint);
  }
}

/** False if the format is the digest, which is left to the caller. */
export async function printInFormat(audit: Audit, { format = "digest" }: PublishFlags): Promise<boolean> {
  if (format === "digest") return false;
  print((await import("../../review/formats/render.js")).renderReview(audit, format));
  return true;
}

function reportNotPosted(why: string, next: string): void {
  tell(`error: The review was not posted. ${why}\n${next}`);
  process.exitCode ||= EXIT.failed;
}

/** Call it once the result has been printed, so that a failure here loses nothing. */
export async function postIfAsked(audit: Audit, { post }: PublishFlags, signal?: AbortSignal): Promise<void> {
  const { id, status, review } = audit;
  if (!post || !review?.pull_request) return;
  if (status === "running") return reportNotPosted("It is still running.", `Go on with: superbrain wait ${id} --post`);
  if (status === "failed" || signal?.aborted)
    return reportNotPosted("It is incomplete.", `Finish and post it with: superbrain resume ${id} --post`);
  const { postReview } = await import("../../review/github/post.js");
  try {
    const posting = await postReview(audit, review.pull_request, { host: currentHost(), signal });
    if (posting.isNew) tell(`Posted the review, with ${counted(posting.inline, "inline comment")}: ${posting.url}`);
    else tell(`Nothing new to post. The pull request has these findings already: ${posting.url}`);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const later = audit.unsaved ? "" : `\nThen post it, with no model call: superbrain show ${id} --post`;
    reportNotPosted(error.message, error.hint + later);
  }
}
