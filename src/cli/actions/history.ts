import { basename } from "node:path";
import { currentHost } from "../../base/host.js";
import { counted, grouped } from "../../base/text.js";
import { listRuns, type RunSummary } from "../../history/list-runs.js";
import type { Audit, Status } from "../../runs/audit.js";
import type { Column } from "../columns.js";
import { EXIT } from "../exit-codes.js";
import { print, printJson, tell } from "../print.js";
import { indexNotes, tellProblems } from "./index-notes.js";
import type { StatsFlags } from "./stats.js";

export interface HistoryFlags extends StatsFlags {
  status?: Status;
  kind?: Audit["kind"];
  seat?: string;
  here?: boolean;
  limit?: number;
  before?: string;
}

export interface PruneFlags {
  olderThan?: string;
  keep?: number;
  dryRun?: boolean;
  json?: boolean;
}

function localTime(iso: string): string {
  const date = new Date(iso);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toJSON()?.slice(0, 16).replace("T", " ") ?? iso;
}

function seatsCell({ kind, scripted, seats }: RunSummary): string {
  if (scripted) return "demo";
  return kind === "consultation" ? `${seats.filter(({ ok }) => ok).length}/${seats.length}` : kind;
}

/** The id tells the time too, in UTC, so a window narrower than this gives the room to the question. */
const ROOM_FOR_STARTED = 110;
const STARTED: Column<RunSummary> = { heading: "Started", cell: (run) => localTime(run.started_at) };

const REPOSITORY: Column<RunSummary> = {
  heading: "Repository",
  width: 16,
  cell: (run) => basename(run.repository ?? ""),
};

const RUN_COLUMNS: Column<RunSummary>[] = [
  { heading: "Run", cell: (run) => run.id },
  STARTED,
  { heading: "Status", cell: (run) => run.status },
  { heading: "Seats", cell: seatsCell },
  REPOSITORY,
  { heading: "Question", width: 100, cell: (run) => run.question },
];

async function printRuns(runs: RunSummary[], here = false): Promise<void> {
  if (runs.length === 0) return;
  const isNarrow = process.stdout.columns < ROOM_FOR_STARTED;
  const hidden = [isNarrow && STARTED, (here || runs.every((run) => !run.repository)) && REPOSITORY];
  const columns = RUN_COLUMNS.filter((column) => !hidden.includes(column));
  print((await import("../columns.js")).renderColumns(runs, columns));
}

export async function history(words: string[], { json, ...flags }: HistoryFlags): Promise<void> {
  const list = await listRuns({ ...flags, words: words.join(" ") }, currentHost(), indexNotes);
  tellProblems(list.problems);
  if (json) return printJson(list);
  await printRuns(list.runs, flags.here);
  if (list.next) tell(`There are more: add --before ${list.next}, or raise --limit.`);
  if (list.runs.length > 0) return;
  const filtered = words.length > 0 || Object.keys(flags).some((flag) => flag !== "limit");
  print(filtered ? "No run matches.\n" : 'No runs yet. Start one with: superbrain consult "your question"\n');
}

export async function prune(flags: PruneFlags): Promise<void> {
  const pruned = await (await import("../../history/prune.js")).pruneRuns(flags, currentHost(), indexNotes);
  const { removed, unstarted, live, kept, failed, lost_scorecards: lost } = pruned;
  tellProblems([...failed, ...pruned.problems]);
  if (failed.length > 0 || lost > 0) process.exitCode = EXIT.failed;
  if (flags.json) return printJson(pruned);
  if (pruned.dry_run) await printRuns(removed);
  for (const id of live) print(`Run ${id} is still running, so it stays.\n`);
  const folders = unstarted.length > 0 ? ` and ${counted(unstarted.length, "folder")} with no journal,` : "";
  const runs = counted(removed.length, "run") + folders;
  const trackRecord =
    lost > 0
      ? `The disk is still full, so the track record has lost ${counted(lost, "run")}.`
      : "The track record is unchanged.";
  print(
    pruned.dry_run
      ? `Dry run: would remove ${runs} and keep ${grouped(kept)}.\n`
      : `Removed ${runs} and kept ${grouped(kept)}. ${trackRecord}\n`,
  );
}
