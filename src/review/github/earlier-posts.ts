// What a pull request has been told already.
import * as z from "zod";
import type { SourcedReport } from "../../runs/findings/reports.js";
import type { Finding } from "../../runs/findings/schema.js";
import { mergeReports } from "../merge.js";
import { type Api, ignoreStatus } from "./api.js";
import { createFindingMark, type FindingMark, type Mark, readMarks } from "./marks.js";

type PostedMark = Mark & { url: string };

const accountSchema = z.object({ login: z.string(), type: z.string() });
const postSchema = z.object({
  html_url: z.string(),
  body: z.string().nullable(),
  user: accountSchema.nullable(),
  /** Of an inline comment. GitHub moves it with the code. */
  line: z.number().nullish(),
});

/** Only from our own account: anyone can write a mark, and an author could hide findings with one. */
export async function listPostedMarks(api: Api, number: number): Promise<PostedMark[]> {
  const [self, ...posts] = await Promise.all([
    // A workflow's or an app's token belongs to no user, and posts as a bot.
    api.get("/user", accountSchema).catch(ignoreStatus(403)),
    api.list(`pulls/${number}/reviews`, postSchema),
    api.list(`pulls/${number}/comments`, postSchema),
  ]);
  return posts
    .flat()
    .filter(({ user }) => (self ? user?.login === self.login : user?.type === "Bot"))
    .flatMap(({ body, html_url: url, line }) =>
      readMarks(body ?? "").map((mark) => ({ ...mark, url, ...(line && { line }) })),
    );
}

/** Pairs today's findings with posted ones by the rule that merges seats' reports, since models word them anew. */
function pairByWording(findings: Finding[], marks: FindingMark[]): Map<Finding, FindingMark> {
  const today = findings.map((finding, index) => {
    return { key: `today#${index}`, part: 1, report: createFindingMark(finding), seat: "today", finding };
  });
  const posted = marks.map((mark, index) => {
    return { key: `posted#${index}`, part: 1, report: mark, earlier: { ...mark, id: `${index}`, carried: false } };
  });
  const sources: SourcedReport[] = [...today, ...posted];
  const pairs = new Map<Finding, FindingMark>();
  for (const { reports } of mergeReports(sources)) {
    const finding = today.find(({ key }) => reports.includes(key))?.finding;
    const mark = posted.find(({ key }) => reports.includes(key))?.report;
    if (finding && mark) pairs.set(finding, mark);
  }
  return pairs;
}

/** Each mark stands for one finding, so a second defect on the same line is still new. */
function pairFindings(findings: Finding[], marks: FindingMark[]): Map<Finding, FindingMark> {
  // The same mistake in another file is worded alike, and is new all the same.
  const pairs = new Map(
    [...new Set(findings.map(({ path }) => path))].flatMap((path) => {
      const isHere = (one: Finding | FindingMark): boolean => one.path === path;
      return [...pairByWording(findings.filter(isHere), marks.filter(isHere))];
    }),
  );
  const used = new Set(pairs.values());
  for (const finding of findings.filter((one) => !pairs.has(one))) {
    const mark = marks.find((one) => !used.has(one) && one.fingerprint === finding.fingerprint);
    if (mark) pairs.set(finding, mark);
  }
  return pairs;
}

/** The findings that need no second post. One that was in doubt and is now confirmed does need one. */
export function findPosted(findings: Finding[], posts: Mark[]): Finding[] {
  const marks = posts.filter((mark) => mark.type === "finding");
  const isConfirmed = ({ status }: Finding | FindingMark): boolean => status === "confirmed";
  const asConfirmed = pairFindings(findings, marks.filter(isConfirmed));
  const inDoubt = pairFindings(
    findings,
    marks.filter((mark) => !isConfirmed(mark)),
  );
  return findings.filter((finding) => asConfirmed.has(finding) || (!isConfirmed(finding) && inDoubt.has(finding)));
}
