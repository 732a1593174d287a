import { isDismissed } from "../runs/findings/dismissed.js";
import { createGroup, mustBeListed, type SourcedReport } from "../runs/findings/reports.js";
import type { FindingGroup, FindingReport } from "../runs/findings/schema.js";
import { compareSeverity } from "../runs/findings/severity.js";
import { cosine, vectorize } from "./similarity.js";

interface Cluster {
  /** Set once round 2 may have shown it; such a cluster can only grow. */
  id?: string | undefined;
  members: SourcedReport[];
}

/** How alike two reports are; 1 or more is enough to merge them. */
type Likeness = (one: SourcedReport, other: SourcedReport) => number;

const CLOSE = 0.2;
const APART = 0.35;
const OTHER_SEVERITY = 0.5;
const NEAR_LINES = 15;

/** A false merge hides a bug, so reports that differ in place, or widely in severity, must be much more alike. */
function chooseThreshold(one: FindingReport, other: FindingReport): number {
  if (one.severity && other.severity && Math.abs(compareSeverity(one.severity, other.severity)) > 1)
    return OTHER_SEVERITY;
  if (one.path === undefined && other.path === undefined) return one.why || other.why ? APART : CLOSE;
  return one.path === other.path && one.line !== undefined && one.line === other.line ? CLOSE : APART;
}

function isLocated({ line, quote, quote_missing }: FindingReport): boolean {
  return line !== undefined && quote !== undefined && !quote_missing;
}

/**
 * The same mistake made again elsewhere reads like the earlier finding, and must not inherit its dismissal. If they
 * are one after all, round 2 can say so.
 */
function isAwayFromEarlier(one: SourcedReport, other: SourcedReport): boolean {
  const [a, b] = [one.report, other.report];
  const earlier = one.earlier ?? other.earlier;
  if (!earlier) return false;
  const isStrict = isDismissed(earlier);
  if (!isStrict && !(isLocated(a) && isLocated(b))) return false;
  const isNear = Math.abs((a.line ?? 0) - (b.line ?? 0)) <= (isStrict ? 0 : NEAR_LINES);
  return a.path !== b.path || !(isNear || a.fingerprint === b.fingerprint);
}

function measureLikeness(sources: readonly SourcedReport[]): Likeness {
  // The title says what the defect is. The rest is shared with other defects in the same code.
  const vectors = vectorize(sources.map(({ report: { title, why } }) => (why ? `${title}\n${title}\n${why}` : title)));
  const vectorsByKey = new Map(sources.map(({ key }, index) => [key, vectors[index] ?? new Map()]));
  return (one, other) => {
    const [a, b] = [vectorsByKey.get(one.key), vectorsByKey.get(other.key)];
    return a && b && !isAwayFromEarlier(one, other) ? cosine(a, b) / chooseThreshold(one.report, other.report) : 0;
  };
}

/** Joins the best pair first, by average likeness, until no pair is alike enough. */
function joinClusters(
  start: Cluster[],
  likeness: Likeness,
  mayJoin: (one: Cluster, other: Cluster) => boolean,
): Cluster[] {
  const clusters = new Set<Cluster>();
  let pairs: { one: Cluster; other: Cluster; score: number }[] = [];
  const add = (other: Cluster): void => {
    for (const one of clusters) {
      if ((one.id && other.id) || !mayJoin(one, other)) continue;
      const scores = one.members.flatMap((a) => other.members.map((b) => likeness(a, b)));
      const score = scores.reduce((sum, next) => sum + next, 0) / scores.length;
      if (score >= 1) pairs.push({ one, other, score });
    }
    clusters.add(other);
  };
  for (const cluster of start) add(cluster);
  while (pairs.length > 0) {
    const { one, other } = pairs.reduce((best, next) => (next.score > best.score ? next : best));
    clusters.delete(one);
    clusters.delete(other);
    pairs = pairs.filter((pair) => clusters.has(pair.one) && clusters.has(pair.other));
    const members = [...one.members, ...other.members].sort((a, b) => Number(!a.seat) - Number(!b.seat));
    add({ id: one.id ?? other.id, members });
  }
  return [...clusters];
}

/** Two findings in one reply are meant as two. The earlier review counts as one more reply. */
function areFromOtherReplies(one: Cluster, other: Cluster): boolean {
  return one.members.every((a) => other.members.every((b) => a.seat !== b.seat || a.reply !== b.reply));
}

/** By place, so that an id says nothing of who found it or how many did. */
function compareClusters({ members: [a] }: Cluster, { members: [b] }: Cluster): number {
  const [one = "\uffff", other = "\uffff"] = [a?.report.path, b?.report.path];
  const byPath = one < other ? -1 : Number(one > other);
  return (a?.part ?? 0) - (b?.part ?? 0) || byPath || (a?.report.line ?? 0) - (b?.report.line ?? 0);
}

/** Adds the reports that `groups` lack. Existing groups keep their ids, since verdicts refer to them. */
export function mergeReports(sources: readonly SourcedReport[], groups: readonly FindingGroup[] = []): FindingGroup[] {
  const likeness = measureLikeness(sources);
  const grouped = new Set(groups.flatMap(({ reports }) => reports));
  const loose = sources.filter(({ key }) => !grouped.has(key));
  const existing = groups.map(({ id, reports }) => ({
    id,
    members: reports.flatMap((key) => sources.filter((source) => source.key === key)),
  }));
  const alone = (source: SourcedReport): Cluster => ({ members: [source] });
  const isEarlier = ({ members }: Cluster): boolean => members.every(({ earlier }) => earlier);

  const raised = joinClusters(
    [...existing, ...loose.filter(({ seat }) => seat).map(alone)],
    likeness,
    (one, other) => one.members[0]?.part === other.members[0]?.part && areFromOtherReplies(one, other),
  );
  // Matched afterwards, so that the earlier review has no say in what today's findings are.
  const all = joinClusters(
    [...raised, ...loose.filter(({ earlier }) => earlier).map(alone)],
    likeness,
    (one, other) => isEarlier(one) !== isEarlier(other) && areFromOtherReplies(one, other),
  ).filter(({ members }) => members.some(mustBeListed));

  const kept = groups.map(({ id }) => createGroup(id, all.find((cluster) => cluster.id === id)?.members ?? []));
  const added = all.filter(({ id }) => !id).sort(compareClusters);
  return [...kept, ...added.map(({ members }, index) => createGroup(`F${groups.length + index + 1}`, members))];
}
