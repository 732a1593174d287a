import type { Audit, AuditSeat } from "../audit.js";
import { groupSameClaims } from "../claims.js";
import type { RunHeader } from "../header.js";
import type { JournalEntry } from "../journal.js";
import { measureCoverage } from "./progress.js";
import { addUnmergedReports, listReports, type SourcedReport } from "./reports.js";
import type { Decision, Finding, FindingGroup, FindingVerdict, ReviewResult } from "./schema.js";
import { compareSeverity, type Severity } from "./severity.js";
import { FINDING_STATUSES, FINDING_VERDICTS, type FindingStatus } from "./statuses.js";

interface ReviewEntries {
  groups: readonly FindingGroup[];
  /** The user's decisions in the order made, each about the finding that holds a report. */
  decisions: readonly (Decision & { report: string })[];
}

interface Ballot {
  seat: string;
  verdicts: FindingVerdict[];
}

/** A verdict stands until a later attempt replaces it, so a failed second examination loses nothing. */
function readBallot({ id: seat, rounds }: AuditSeat): Ballot {
  const given = rounds.flatMap((call) => [...(call.attempts ?? []), call]).flatMap(({ verdicts = [] }) => verdicts);
  return { seat, verdicts: [...new Map(given.map((verdict) => [verdict.id, verdict])).values()] };
}

/** One verdict a seat. Seats often call a duplicate minor or wrong while confirming its twin, so the strongest counts. */
function collectVerdicts(ids: readonly string[], ballots: readonly Ballot[]): Finding["verdicts"] {
  return ballots.flatMap(({ seat, verdicts }) => {
    const [strongest] = verdicts
      .filter(({ id }) => ids.includes(id))
      .sort((a, b) => FINDING_VERDICTS.indexOf(a.verdict) - FINDING_VERDICTS.indexOf(b.verdict));
    if (!strongest) return [];
    const { id, same_as, ...verdict } = strongest;
    return { seat, ...verdict };
  });
}

function decideStatus(verdicts: Finding["verdicts"]): FindingStatus {
  const count = (wanted: string): number => verdicts.filter(({ verdict }) => verdict === wanted).length;
  const [confirms, minors, rejects] = [count("confirm"), count("minor"), count("reject")];
  if (confirms >= 2 && confirms > minors + rejects) return "confirmed";
  if (confirms > 0) return "disputed";
  if (minors + rejects === 0) return "unchecked";
  return rejects > minors ? "rejected" : "minor";
}

/** The worse of the two middle ones, for an even number. */
function findMedian(rated: readonly { severity?: Severity | undefined }[]): Severity | undefined {
  const severities = rated.flatMap(({ severity }) => severity ?? []).sort(compareSeverity);
  return severities[Math.floor((severities.length - 1) / 2)];
}

/** The report that speaks for a finding: today's rather than an earlier one, and a well placed one if there is one. */
function chooseLead(sources: readonly SourcedReport[]): SourcedReport | undefined {
  const rank = ({ seat, report }: SourcedReport): number =>
    [!seat, report.line === undefined, report.quote_missing, !report.why, report.outside_change].reduce(
      (sum, flaw) => sum * 2 + Number(flaw ?? false),
      0,
    );
  return sources.toSorted((a, b) => rank(a) - rank(b))[0];
}

function buildFinding(
  groups: readonly FindingGroup[],
  sourcesByKey: ReadonlyMap<string, SourcedReport>,
  ballots: readonly Ballot[],
  { decisions }: ReviewEntries,
  isContinued: boolean,
): Finding | undefined {
  const findSources = (group: FindingGroup): SourcedReport[] =>
    group.reports.flatMap((key) => sourcesByKey.get(key) ?? []);
  const [main, ...duplicates] = groups.toSorted((a, b) => b.reports.length - a.reports.length);
  const sources = [...(main ? [main] : []), ...duplicates].flatMap(findSources);
  const lead = chooseLead(sources)?.report;
  if (!main || !lead) return undefined;

  const verdicts = collectVerdicts(
    groups.map(({ id }) => id),
    ballots,
  );
  const reports = sources.flatMap(({ seat, report: { fingerprint, ...report } }) => (seat ? { seat, ...report } : []));
  const earlier = sources.flatMap((source) => source.earlier ?? []);
  const decided = decisions.findLast(({ report }) => sources.some(({ key }) => key === report));
  const user = decided ? { decision: decided.decision, reason: decided.reason } : earlier.find((one) => one.user)?.user;
  const since = user?.decision === "dismissed" ? "dismissed" : earlier.length > 0 ? "open" : "new";
  const { path, line, quote, quote_missing, outside_change, title, why } = lead;
  return {
    id: main.id,
    status: decideStatus(verdicts),
    severity:
      findMedian(verdicts.filter(({ verdict }) => verdict === "confirm")) ??
      findMedian(reports) ??
      lead.severity ??
      "medium",
    ...{ path, line, quote, quote_missing, outside_change, title, why },
    fix: lead.fix ?? reports.find(({ fix }) => fix)?.fix,
    found_by: ballots.map(({ seat }) => seat).filter((seat) => reports.some((report) => report.seat === seat)),
    reports,
    verdicts,
    duplicates: duplicates.length > 0 ? duplicates.map(({ id }) => id) : undefined,
    fingerprint: (earlier[0] ?? lead).fingerprint,
    since: isContinued ? since : undefined,
    user,
  };
}

function compareFindings(a: Finding, b: Finding): number {
  return (
    FINDING_STATUSES.indexOf(a.status) - FINDING_STATUSES.indexOf(b.status) ||
    compareSeverity(a.severity, b.severity) ||
    b.found_by.length - a.found_by.length
  );
}

/** Two findings about one line get different fingerprints. One that the earlier review knew keeps its own. */
function separateFingerprints(findings: readonly Finding[]): void {
  const taken = new Set<string>();
  for (const finding of findings.toSorted((a, b) => Number(a.since === "new") - Number(b.since === "new"))) {
    const shared = finding.fingerprint;
    for (let nth = 2; taken.has(finding.fingerprint); nth++) finding.fingerprint = `${shared}-${nth}`;
    taken.add(finding.fingerprint);
  }
}

/** Counts the verdicts and ranks the findings. */
export function concludeReview(record: Audit, header: RunHeader, journal: readonly JournalEntry[]): ReviewResult {
  const entries: ReviewEntries = {
    groups: journal.findLast((entry) => entry.type === "findings_merged")?.groups ?? [],
    decisions: journal.filter((entry) => entry.type === "finding_decided"),
  };
  const sources = listReports(record, header);
  const sourcesByKey = new Map(sources.map((source) => [source.key, source]));
  const groups = addUnmergedReports(entries.groups, sources);
  const ballots = record.seats.map(readBallot);
  const isContinued = header.review?.continues !== undefined;
  const sameIds = groupSameClaims(
    groups.map(({ id }) => id),
    ballots.map(({ verdicts }) => verdicts),
  );
  const all = sameIds.flatMap((ids) => {
    const same = groups.filter(({ id }) => ids.includes(id));
    return buildFinding(same, sourcesByKey, ballots, entries, isContinued) ?? [];
  });
  separateFingerprints(all.sort(compareFindings));
  const isFixed = ({ status, found_by, since }: Finding): boolean =>
    status === "rejected" && found_by.length === 0 && since === "open";
  return {
    findings: all.filter((finding) => !isFixed(finding)),
    ...(isContinued && { fixed: all.filter(isFixed).map(({ since, ...finding }) => finding) }),
    coverage: measureCoverage(record),
    finding_groups: groups,
  };
}
