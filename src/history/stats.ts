import type { Host } from "../base/host.js";
import { countFindings, type FindingStats } from "./finding-stats.js";
import { type IndexOptions, withIndex } from "./index/open.js";
import { selectProblems } from "./index/queries.js";
import type { SeatCard } from "./index/scorecard.js";
import type { RunProblem } from "./index/summary.js";
import { selectScorecards } from "./index/track-record.js";
import { parseMoment } from "./moment.js";
import { rounded, type Score, scoreRuns } from "./score.js";
import { groupBySeat, type SeatRecord } from "./seat-records.js";

export interface StatsQuery {
  since?: string | undefined;
  until?: string | undefined;
}

/** A figure is null where nothing is known. */
export interface SeatStats extends Score {
  seat: string;
  model: string | null;
  runs: number;
  /** Calls that were started. A seat that could not be asked counts only in `failures`. */
  calls: number;
  /** Cancelled calls are left out, since the seat did not get to finish them. */
  success_rate: number | null;
  failures: Record<string, number>;
  /** Of the calls that succeeded. */
  latency_ms: { median: number; p90: number } | null;
  usage: { input_tokens: number; output_tokens: number } | null;
  cost_usd: number | null;
  /** Present when some of `cost_usd` is an estimate at API rates. */
  cost_estimated?: boolean;
  changed_mind: { changed: number; of: number };
  /** Its mean place in its peers' rankings; 1 is best. */
  peer_rank: { mean: number; rankings: number } | null;
  sided_with: { times: number; of: number };
  /** In reviews. */
  findings: FindingStats | null;
}

export interface Stats {
  runs: number;
  seats: SeatStats[];
  /** Of the tally's leader. */
  table: Score;
  problems: RunProblem[];
}

function sumKnown(values: readonly (number | undefined)[]): number {
  return values.reduce((sum: number, value) => sum + (value ?? 0), 0);
}

function summarizeLatency(durations: number[]): SeatStats["latency_ms"] {
  const sorted = [...durations].sort((a, b) => a - b);
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
  return sorted.length > 0 ? { median: at(0.5), p90: at(0.9) } : null;
}

/** A refused call has no duration. A call whose process was killed may have none either, but it was made. */
function wasMade({ error, duration_ms }: SeatCard["calls"][number]): boolean {
  return error === undefined || error === "cancelled" || (error !== "not_installed" && duration_ms > 0);
}

function summarizeSeat({ seat, model, cards }: SeatRecord): SeatStats {
  const tried = cards.flatMap((card) => card.calls);
  const calls = tried.filter(wasMade);
  const succeeded = calls.filter((call) => call.error === undefined);
  const failures: Record<string, number> = {};
  for (const { error } of tried) if (error) failures[error] = (failures[error] ?? 0) + 1;
  const ended = calls.length - (failures.cancelled ?? 0);
  const sumField = (field: "input_tokens" | "output_tokens" | "cost_usd"): number =>
    sumKnown(calls.map((call) => call[field]));
  const changes = cards.flatMap((card) => card.changed ?? []);
  const ranks = cards.flatMap((card) => card.ranks);
  const sidings = cards.flatMap((card) => card.sided_with ?? []);
  return {
    seat,
    model,
    runs: cards.length,
    calls: calls.length,
    success_rate: ended > 0 ? rounded(succeeded.length / ended) : null,
    failures,
    latency_ms: summarizeLatency(succeeded.map((call) => call.duration_ms)),
    usage: calls.some((call) => call.input_tokens !== undefined)
      ? { input_tokens: sumField("input_tokens"), output_tokens: sumField("output_tokens") }
      : null,
    cost_usd: calls.some((call) => call.cost_usd !== undefined) ? rounded(sumField("cost_usd")) : null,
    ...(calls.some((call) => call.cost_estimated) && { cost_estimated: true }),
    changed_mind: { changed: changes.filter(Boolean).length, of: changes.length },
    peer_rank: ranks.length > 0 ? { mean: rounded(sumKnown(ranks) / ranks.length), rankings: ranks.length } : null,
    sided_with: { times: sidings.filter(Boolean).length, of: sidings.length },
    findings: countFindings(cards),
    ...scoreRuns(cards.map((card) => card.grades)),
  };
}

/** The track record of every seat and model, over stored and pruned runs. */
export async function loadStats(query: StatsQuery, host: Host, options: IndexOptions = {}): Promise<Stats> {
  const [since, until] = [parseMoment(query.since), parseMoment(query.until, "end")];
  const { all, problems } = await withIndex(
    host,
    (db) => ({ all: selectScorecards(db, host, options.onWarning), problems: selectProblems(db) }),
    { ...options, thorough: true },
  );
  const cards = all.filter(({ started_at }) => (!since || started_at >= since) && (!until || started_at < until));
  return {
    runs: cards.length,
    seats: groupBySeat(cards)
      .filter((record) => record.cards.some((card) => card.calls.length > 0))
      .sort((a, b) => Number(a.seat > b.seat) - Number(a.seat < b.seat))
      .map(summarizeSeat),
    table: scoreRuns(cards.map((card) => card.grades)),
    problems,
  };
}
