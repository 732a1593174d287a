import type { Audit, Round } from "../audit.js";
import type { RunHeader } from "../header.js";
import type { EarlierFinding, FindingGroup, FindingReport } from "./schema.js";

/** A report with where it came from: a seat's call, or the review that this one continues. */
export interface SourcedReport {
  key: string;
  part: number | undefined;
  report: FindingReport;
  seat?: string;
  /** Above 0 when the call was made again after a reply that was cut off. */
  reply?: number;
  earlier?: EarlierFinding;
}

/** A reply that was cut off keeps its reports and their keys, since round 2 may have judged them. */
function listCallReports(seat: string, call: Round): SourcedReport[] {
  const reports = [...(call.attempts ?? []), call]
    .filter(({ findings }) => findings)
    .flatMap(({ findings = [] }, reply) => findings.map((report) => ({ report, reply })));
  return reports.map((source, index) => ({ key: `${call.id}#${index + 1}`, part: call.part, seat, ...source }));
}

export function listReports(record: Pick<Audit, "seats">, header: RunHeader): SourcedReport[] {
  const raised = record.seats.flatMap(({ id, rounds }) => rounds.flatMap((call) => listCallReports(id, call)));
  const earlier = (header.earlier_findings ?? []).map((finding) => ({
    key: `earlier#${finding.id}`,
    part: finding.part,
    report: finding,
    earlier: finding,
  }));
  return [...raised, ...earlier];
}

/** An earlier finding that was minor or rejected is listed only if a seat raises it again. */
export function mustBeListed({ earlier }: SourcedReport): boolean {
  return earlier?.carried ?? true;
}

export function createGroup(id: string, members: readonly SourcedReport[]): FindingGroup {
  const part = members[0]?.part;
  const isOnlyDismissed = members.every(({ earlier }) => earlier?.user?.decision === "dismissed");
  return { id, part, reports: members.map(({ key }) => key), examine: part !== undefined && !isOnlyDismissed };
}

/** A run that was killed before it merged its reports still lists each one. */
export function addUnmergedReports(groups: readonly FindingGroup[], reports: readonly SourcedReport[]): FindingGroup[] {
  const merged = new Set(groups.flatMap((group) => group.reports));
  const unmerged = reports.filter((source) => !merged.has(source.key) && mustBeListed(source));
  const added = unmerged.map((source, index) => createGroup(`F${groups.length + index + 1}`, [source]));
  return [...groups, ...added.map((group): FindingGroup => ({ ...group, unmerged: true }))];
}
