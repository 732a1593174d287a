import type { Score } from "../../app/history/score.js";
import { type SeatStats, type Stats, seatStats } from "../../app/history/stats.js";
import { currentHost } from "../../contracts/host.js";
import { counted, duration, grouped } from "../../contracts/text.js";
import { type Column, renderColumns } from "../columns.js";
import type { StatsFlags } from "../commands/history.js";
import { print, printJson } from "../print.js";
import { percent, SCORE_KEY, scoreColumns, UNKNOWN } from "../score-columns.js";
import { indexNotes, tellProblems } from "./index-notes.js";

type Named = Pick<SeatStats, "seat" | "model">;

const NAME: Column<Named>[] = [
  { heading: "Seat", cell: ({ seat }) => seat },
  { heading: "Model", cell: ({ model }) => model ?? UNKNOWN },
];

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
  { heading: "Failures", cell: failuresCell },
];
const USAGE = [
  figure("Tokens in", ({ usage }) => usage && grouped(usage.input_tokens)),
  figure("Tokens out", ({ usage }) => usage && grouped(usage.output_tokens)),
  figure("Cost", ({ cost_usd }) => (cost_usd === null ? null : `$${cost_usd.toFixed(2)}`)),
];
const STANDING = [
  figure("Changed mind", ({ changed_mind }) => share(changed_mind.changed, changed_mind.of)),
  figure("Peer rank", ({ peer_rank }) => peer_rank?.mean.toFixed(1)),
  figure("You sided with", ({ sided_with }) => share(sided_with.times, sided_with.of)),
];

function accuracySection({ seats, table }: Stats): string {
  if (table.accuracy.graded === 0)
    return 'No accuracy yet. It comes from superbrain verdict ID --answer TEXT, and from "expected" in a batch.\n';
  const rows: (Named & Score)[] = [...seats, { seat: "The table", model: "", ...table }];
  return renderColumns<Named & Score>(rows, [...NAME, ...scoreColumns(table)]) + SCORE_KEY;
}

export async function stats(flags: StatsFlags): Promise<void> {
  const record = await seatStats(flags, currentHost(), indexNotes);
  tellProblems(record.problems);
  if (flags.json) return printJson(record);
  if (record.seats.length === 0) return print("No consultation is on record. The demo does not count.\n");
  const tables = [RELIABILITY, USAGE, STANDING].map((columns) =>
    renderColumns<SeatStats>(record.seats, [...NAME, ...columns]),
  );
  print(
    [`The track record of ${counted(record.runs, "consultation")}\n`, ...tables, accuracySection(record)].join("\n"),
  );
}
