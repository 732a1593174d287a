import { currentHost } from "../../base/host.js";
import { counted, duration, grouped } from "../../base/text.js";
import type { Score } from "../../history/score.js";
import { loadStats, type SeatStats, type Stats } from "../../history/stats.js";
import type { Column } from "../columns.js";
import { print, printJson } from "../print.js";
import { percent, renderFigures, SCORE_KEY, scoreColumns, UNKNOWN } from "../score-columns.js";
import { indexNotes, tellProblems } from "./index-notes.js";

export interface StatsFlags {
  since?: string;
  until?: string;
  json?: boolean;
}

type SeatName = Pick<SeatStats, "seat" | "model">;

const SEAT: Column<SeatName> = { heading: "Seat", cell: ({ seat }) => seat };
const MODEL: Column<SeatName> = { heading: "Model", cell: ({ model }) => model ?? UNKNOWN };

function figure(heading: string, cell: (seat: SeatStats) => string | null | undefined): Column<SeatStats> {
  return { heading, align: "right", cell: (seat) => cell(seat) ?? UNKNOWN };
}

function share(count: number, of: number): string {
  return of > 0 ? `${count}/${of} ${percent(count / of)}` : UNKNOWN;
}

function failuresCell({ failures }: SeatStats): string {
  const commonestFirst = Object.entries(failures).sort(([, a], [, b]) => b - a);
  return commonestFirst.map(([code, count]) => `${code} ${count}`).join(", ") || UNKNOWN;
}

const RELIABILITY = [
  figure("Calls", ({ calls }) => grouped(calls)),
  figure("Success", ({ success_rate }) => percent(success_rate)),
  figure("Median", ({ latency_ms }) => latency_ms && duration(latency_ms.median)),
  figure("p90", ({ latency_ms }) => latency_ms && duration(latency_ms.p90)),
];
const FAILURES = [{ heading: "Failures", cell: failuresCell }];
const USAGE = [
  figure("Tokens in", ({ usage }) => usage && grouped(usage.input_tokens)),
  figure("Tokens out", ({ usage }) => usage && grouped(usage.output_tokens)),
  figure("Cost", ({ cost_usd, cost_estimated }) =>
    cost_usd === null ? null : `${cost_estimated ? "~" : ""}$${cost_usd.toFixed(2)}`,
  ),
];
const ESTIMATE_KEY = "~ marks a cost that includes estimates at API rates.\n";
const STANDING = [
  figure("Changed mind", ({ changed_mind }) => share(changed_mind.changed, changed_mind.of)),
  figure("Peer rank", ({ peer_rank }) => peer_rank?.mean.toFixed(1)),
  figure("Sided with", ({ sided_with }) => share(sided_with.times, sided_with.of)),
];

const FINDINGS = [
  figure("Findings", ({ findings }) => findings && grouped(findings.raised)),
  figure("Confirmed", ({ findings }) => findings && share(findings.confirmed, findings.raised)),
  figure("Accepted", ({ findings }) => findings && grouped(findings.accepted)),
  figure("Dismissed", ({ findings }) => findings && grouped(findings.dismissed)),
  figure("Found alone", ({ findings }) => findings && grouped(findings.alone)),
];

function renderAccuracy(seats: SeatStats[], table: Score, names: Column<SeatName>[]): string {
  if (table.accuracy.graded === 0)
    return 'No accuracy yet. It comes from "expected" in a batch, and from:\n  superbrain verdict ID --answer TEXT\n';
  const rows: (SeatName & Score)[] = [...seats, { seat: "The table", model: "", ...table }];
  return renderFigures<SeatName & Score>(rows, names, scoreColumns(table)) + SCORE_KEY;
}

function renderStats({ runs, seats, table }: Stats): string {
  const asked = seats.filter(({ calls }) => calls > 0);
  const unasked = seats.filter(({ calls }) => calls === 0);
  // Models have long names, so after the first table they are given only to tell a seat's rows apart.
  const names = new Set(asked.map(({ seat }) => seat)).size < asked.length ? [SEAT, MODEL] : [SEAT];
  const sections = [
    `The track record of ${counted(runs, "run")}\n`,
    renderFigures<SeatStats>(asked, [SEAT, MODEL], [RELIABILITY, FAILURES]),
    renderFigures<SeatStats>(asked, names, [USAGE, STANDING]) +
      (asked.some(({ cost_estimated }) => cost_estimated) ? ESTIMATE_KEY : ""),
    renderFigures<SeatStats>(
      asked.filter(({ findings }) => findings),
      names,
      [FINDINGS],
    ),
    renderFigures<SeatStats>(
      unasked,
      [{ ...SEAT, heading: "Never asked" }],
      [[{ heading: "Why", cell: failuresCell }]],
    ),
    asked.length > 0 ? renderAccuracy(asked, table, names) : "To see what each seat needs: superbrain doctor\n",
  ];
  return sections.filter(Boolean).join("\n");
}

export async function stats(flags: StatsFlags): Promise<void> {
  const record = await loadStats(flags, currentHost(), indexNotes);
  tellProblems(record.problems);
  if (flags.json) return printJson(record);
  if (record.seats.length > 0) print(renderStats(record));
  else if (flags.since || flags.until) print("No consultation or review is on record for that time.\n");
  else print("No consultation or review is on record. The demo does not count.\n");
}
