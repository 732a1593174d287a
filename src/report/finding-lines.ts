// What the table made of a change.
import { STEPS } from "../base/hint.js";
import { counted, listed } from "../base/text.js";
import { isDismissed } from "../runs/findings/dismissed.js";
import { listOtherPlaces } from "../runs/findings/other-places.js";
import type { Finding } from "../runs/findings/schema.js";
import { FINDING_STATUSES } from "../runs/findings/statuses.js";
import {
  type Block,
  command,
  joinDetails,
  type Line,
  limitLines,
  line,
  list,
  paragraph,
  section,
  shorten,
  strong,
} from "./document.js";
import type { Report } from "./report.js";
import { sumUpFiltered } from "./skipped.js";

const VERDICT_VERBS = { confirm: "confirms", minor: "calls it minor", reject: "rejects it", unsure: "is unsure" };
const MOST_PATHS = 8;

/** "2 confirmed findings, 1 disputed". Only a whole review can say that there are none. */
export function countFindings({ run: { findings = [], fixed = [], status } }: Report): string {
  const standing = findings.filter((finding) => !isDismissed(finding));
  const counts = [
    ...FINDING_STATUSES.map(
      (wanted) => [standing.filter((finding) => finding.status === wanted).length, wanted] as const,
    ),
    [findings.length - standing.length, "dismissed"] as const,
    [fixed.length, "fixed"] as const,
  ].filter(([count]) => count > 0);
  const text = counts.map(([count, name], index) =>
    index === 0 ? counted(count, `${name} finding`) : `${count} ${name}`,
  );
  if (status === "failed") return joinDetails(["the review is incomplete", text.join(", ")], "; so far ");
  return text.join(", ") || "no findings";
}

export function describeCoverage({ run: { coverage, review } }: Report): Line {
  const { reviewed = [], not_reviewed = [] } = coverage ?? {};
  const parts = review?.parts.length ?? 1;
  const files = counted(new Set([...reviewed, ...not_reviewed.map(({ path }) => path)]).size, "changed file");
  return line`${reviewed.length} of ${files} reviewed${parts > 1 && line`, in ${parts} parts`}`;
}

class FindingWriter {
  constructor(
    private readonly report: Report,
    private readonly limit: number,
  ) {}

  private nameSeats(ids: readonly string[]): string {
    const { calls } = this.report;
    return listed(ids.map((id) => calls.find(({ seat }) => seat.id === id)?.seat.label ?? id));
  }

  private describeHeadline({ id, severity, path, line: number, since, user, title }: Finding): Line {
    const place =
      path === undefined ? "no place given" : `${shorten(path, 200)}${number === undefined ? "" : `:${number}`}`;
    const marks = [
      severity,
      since === "new" && "new",
      since === "open" && "still open",
      user?.decision === "accepted" && "accepted",
    ];
    return line`${strong(id)} ${place} (${joinDetails(marks, ", ")}): ${shorten(title, Math.max(150, this.limit))}`;
  }

  private describeOrigin(finding: Finding): Line {
    const { status, found_by, verdicts, quote_missing, outside_change } = finding;
    const others = listOtherPlaces(finding);
    const confirmers = verdicts.filter(({ verdict }) => verdict === "confirm").map(({ seat }) => seat);
    const facts = [
      found_by.length > 0 ? `Found by ${this.nameSeats(found_by)}.` : "Found in the earlier review.",
      status === "confirmed" && `Confirmed by ${this.nameSeats(confirmers)}.`,
      status === "disputed" && verdicts.length === 1 && "Only one seat judged it.",
      others.length > 0 && `Also reported at ${shorten(listed(others), 300)}.`,
      quote_missing && "The code that it quotes is not in the change.",
      outside_change && "It lies outside the changed lines.",
    ];
    return line`${joinDetails(facts, " ")}`;
  }

  private describeVerdict({ seat, verdict, reason }: Finding["verdicts"][number]): Line {
    return line`${this.nameSeats([seat])} ${VERDICT_VERBS[verdict]}${reason ? line`: ${shorten(reason, this.limit)}` : line`.`}`;
  }

  /** A confirmed finding needs only the reasons against it. A disputed one needs both sides'. */
  describeInDetail(finding: Finding): Line[] {
    const { why, fix, status, verdicts, reports, title } = finding;
    const isWhole = this.limit === Number.POSITIVE_INFINITY;
    const reasons = verdicts.filter(({ verdict }) => isWhole || status !== "confirmed" || verdict !== "confirm");
    const wordings = isWhole ? reports.filter((report) => report.title !== title || report.why !== why) : [];
    return [
      this.describeHeadline(finding),
      ...(why ? [line`${strong("Why:")} ${shorten(why, this.limit)}`] : []),
      ...(fix ? [line`${strong("Fix:")} ${shorten(fix, this.limit)}`] : []),
      ...wordings.map(
        (other) =>
          line`${this.nameSeats([other.seat])} wrote: ${joinDetails([other.title, other.why, other.fix], " ")}`,
      ),
      this.describeOrigin(finding),
      ...reasons.map((verdict) => this.describeVerdict(verdict)),
      ...(isDismissed(finding) && finding.user?.reason ? [line`You dismissed it: ${finding.user.reason}`] : []),
    ];
  }

  describeBriefly(finding: Finding): Line[] {
    if (this.limit === Number.POSITIVE_INFINITY) return this.describeInDetail(finding);
    const reason = isDismissed(finding) && finding.user?.reason;
    // A fix is expected to remove the code that a finding quotes.
    const isFixed = this.report.run.fixed?.includes(finding);
    const flag = isFixed
      ? finding.quote && !finding.quote_missing && line` (The code that it quotes is still there.)`
      : finding.quote_missing && line` (It quotes code that is not there.)`;
    return [
      line`${this.describeHeadline(finding)}${flag}`,
      ...(reason ? [line`You dismissed it: ${shorten(reason, 200)}`] : []),
    ];
  }
}

/** `limit` is the most characters of one text, and `most` the most findings. With no limit, everything is shown. */
export function composeFindings(
  report: Report,
  limit = Number.POSITIVE_INFINITY,
  most = Number.POSITIVE_INFINITY,
): Block[] {
  const { id, findings = [], fixed = [], coverage, skipped = [], gate } = report.run;
  const writer = new FindingWriter(report, limit);
  const shown = findings.toSorted((a, b) => Number(isDismissed(a)) - Number(isDismissed(b))).slice(0, most);
  const pick = (wanted: string): Finding[] =>
    shown.filter((finding) => finding.status === wanted && !isDismissed(finding));
  const inDetail = (title: string, some: Finding[]): Block[] =>
    section(
      title,
      some.map((finding): Block => ({ type: "list", items: [writer.describeInDetail(finding)] })),
    );
  const briefly = (title: string, some: Finding[]): Block[] =>
    section(
      title,
      some.length > 0 ? [{ type: "list", items: some.map((finding) => writer.describeBriefly(finding)) }] : [],
    );
  const shownFixed = fixed.slice(0, most - shown.length);
  const hidden = findings.length - shown.length + fixed.length - shownFixed.length;
  const notSent = new Set(skipped.map(({ path }) => path));
  const withoutQuorum = (coverage?.not_reviewed ?? []).filter(({ path }) => !notSent.has(path));
  const missed = [...withoutQuorum, ...(limit === Number.POSITIVE_INFINITY ? skipped : sumUpFiltered(skipped))].map(
    ({ path, reason }) => line`${shorten(path, 200)} ${shorten(reason, 200)}`,
  );
  // Unchecked findings need their reasons when they can close a gate, or are all that there is.
  const uncheckedDecide = gate !== undefined || findings.every(({ status }) => status === "unchecked");
  return [
    ...section("Not reviewed", list(limit === Number.POSITIVE_INFINITY ? missed : limitLines(missed, MOST_PATHS))),
    ...inDetail("Confirmed", pick("confirmed")),
    ...inDetail("Disputed", pick("disputed")),
    ...(uncheckedDecide ? inDetail : briefly)("Unchecked", pick("unchecked")),
    ...briefly("Minor", pick("minor")),
    ...briefly("Rejected", pick("rejected")),
    ...briefly("Dismissed", shown.filter(isDismissed)),
    ...briefly("Fixed since the last review", shownFixed),
    ...(hidden > 0
      ? [paragraph(line`${counted(hidden, "more finding")} did not fit: ${command(STEPS.showFull(id)[report.caller])}`)]
      : []),
  ];
}
