// Leaves a stored review on its pull request, as one GitHub review.
import * as z from "zod";
import type { Audit } from "../../runs/audit.js";
import type { Finding, PullRequest } from "../../runs/findings/schema.js";
import { renderComment } from "../formats/comment.js";
import { renderFinding } from "../formats/comment-finding.js";
import { findPlace, needsAttention } from "../formats/finding.js";
import { type Api, ignoreStatus, openApi } from "./api.js";
import { findPosted, listPostedMarks } from "./earlier-posts.js";
import type { GhCaller } from "./gh.js";
import { createFindingMark, formatMark } from "./marks.js";
import { listPullFiles, parseHunks, readPull } from "./pull.js";

export type Posting = { url: string } & ({ isNew: true; inline: number } | { isNew: false });

/** GitHub throttles a request that creates much content at once. */
const MAX_INLINE_COMMENTS = 30;

const createdSchema = z.object({ html_url: z.string() });

function markFinding(finding: Finding): string {
  return formatMark(createFindingMark(finding));
}

/** GitHub refuses a whole review over one comment on a line that its diff does not show. */
async function chooseInline(api: Api, number: number, findings: Finding[]): Promise<Finding[]> {
  const candidates = findings.filter((finding) => finding.status !== "disputed" && findPlace(finding)?.line);
  const files = candidates.length > 0 ? await listPullFiles(api, number) : [];
  const isInDiff = ({ path, line }: Finding): boolean =>
    files
      .filter(({ filename }) => filename === path)
      .flatMap((file) => parseHunks(file).lines)
      .some(({ mark, number }) => mark !== "removed" && number === line);
  return candidates.filter(isInDiff).slice(0, MAX_INLINE_COMMENTS);
}

/** Posts nothing if this commit has a review as complete as this one, and every finding has been posted. */
export async function postReview(audit: Audit, pullRequest: PullRequest, caller: GhCaller): Promise<Posting> {
  const { number, head } = pullRequest;
  const api = openApi(pullRequest, caller);
  const [pull, marks] = await Promise.all([readPull(api, number), listPostedMarks(api, number)]);
  const findings = (audit.findings ?? []).filter(needsAttention);
  const posted = findPosted(findings, marks);
  const fresh = findings.filter((finding) => !posted.includes(finding));
  const earlier = marks.findLast(
    (mark) => mark.type === "review" && mark.head === head && [audit.status, "complete"].includes(mark.status),
  );
  if (earlier && fresh.length === 0) return { url: earlier.url, isNew: false };

  // After a push the lines may have moved, and a forced one takes the commit out of the pull request.
  const isCurrent = pull.head.sha === head;
  const submit = async (inline: Finding[]): Promise<Posting> => {
    const elsewhere = new Map([
      ...posted.map((finding) => [finding, "posted earlier"] as const),
      ...inline.map((finding) => [finding, "see its comment"] as const),
    ]);
    const remark = isCurrent ? undefined : "**The pull request has changed since this review.**";
    const body = renderComment(audit, { elsewhere, markFinding, remark });
    const review = {
      // Never an approval or a veto: those are for people.
      event: "COMMENT",
      commit_id: isCurrent ? head : undefined,
      body: `${body}\n${formatMark({ type: "review", head, status: audit.status })}`,
      comments: inline.map((finding) => ({
        path: finding.path,
        line: finding.line,
        side: "RIGHT",
        body: `${renderFinding(finding, audit, { isInline: true })}\n\n${markFinding(finding)}`,
      })),
    };
    const { html_url: url } = await api.post(`pulls/${number}/reviews`, review, createdSchema);
    return { url, isNew: true, inline: inline.length };
  };
  const inline = isCurrent ? await chooseInline(api, number, fresh) : [];
  // A refused review leaves nothing behind, so it can be tried again with every finding in its body.
  return (inline.length > 0 ? await submit(inline).catch(ignoreStatus(422)) : undefined) ?? submit([]);
}
