import { createReadStream } from "node:fs";
import { UsageError } from "../../base/errors.js";
import { currentHost, type Host } from "../../base/host.js";
import { printableLine } from "../../base/text.js";
import { whyUnreadable } from "../../material/text-file.js";
import { findRoutineFolder } from "../../routines/store.js";
import { type SweepOptions, type SweepResult, sweep, watch } from "../../routines/sweep.js";
import { acceptWebhook } from "../../routines/webhook.js";
import { refuseInsideSeat } from "../../table/seating.js";
import { EXIT } from "../exit-codes.js";
import { print, printJson, tell } from "../print.js";
import { TABLES } from "../routine-tables.js";
import { stopOnSignals } from "../signals.js";
import { describeOutcome } from "./routine.js";

export interface RunFlags {
  watch?: boolean;
  now?: boolean;
  json?: boolean;
}

export interface EmitFlags {
  signature?: string;
  delivery?: string;
  queue?: boolean;
  json?: boolean;
}

function printResult(result: SweepResult): void {
  const cause = "cause" in result ? ` (${result.cause})` : "";
  const note = result.status === "waiting" ? result.message : describeOutcome(result);
  const run = "run_id" in result && result.run_id ? `, run ${result.run_id}` : "";
  print(`${printableLine(`${result.routine}: ${result.status}${cause}${run}. ${note}`).trimEnd()}\n`);
}

function chooseExitCode(results: SweepResult[]): number {
  if (results.some(({ status }) => status === "failed" || status === "blocked")) return EXIT.failed;
  return results.some((result) => "gate_closed" in result && result.gate_closed) ? EXIT.gateClosed : EXIT.ok;
}

async function sweepOnce(
  which: Pick<SweepOptions, "names" | "now">,
  isQuiet: (result: SweepResult) => boolean,
  host: Host,
): Promise<SweepResult[]> {
  const interruption = stopOnSignals();
  const results: SweepResult[] = [];
  const onResult = (result: SweepResult): void => {
    results.push(result);
    if (!isQuiet(result)) printResult(result);
  };
  await sweep({ ...which, tables: TABLES, signal: interruption.signal, onResult }, host);
  process.exitCode = interruption.exitCode() ?? chooseExitCode(results);
  return results;
}

async function keepSweeping(names: string[] | undefined, { json }: RunFlags, host: Host): Promise<void> {
  const interruption = stopOnSignals();
  const obstacles = new Map<string, string | undefined>();
  const onResult = (result: SweepResult): void => {
    // What holds a routine up is said once, not at every sweep.
    const blocked = result.status === "blocked" ? result.error?.message : undefined;
    const obstacle = result.status === "waiting" ? result.reason : blocked;
    if (obstacle !== undefined && obstacle === obstacles.get(result.routine)) return;
    obstacles.set(result.routine, obstacle);
    if (json) printJson(result, { oneLine: true });
    else printResult(result);
  };
  tell("Sweeping every few seconds. Stop with Ctrl-C.");
  await watch({ names, tables: TABLES, signal: interruption.signal, onResult }, host);
  process.exitCode = interruption.exitCode();
}

export async function run(given: string[], flags: RunFlags): Promise<void> {
  const host = currentHost();
  refuseInsideSeat(host);
  const names = given.length > 0 ? [...new Set(given)] : undefined;
  for (const name of given) findRoutineFolder(name, host);
  if (flags.now && !names) throw new UsageError("bad_usage", "--now needs a routine's name.", "Give one or more.");
  if (flags.watch) return keepSweeping(names, flags, host);
  // cron mails whatever a command prints, so a sweep of everything is silent about what merely waits.
  const isAsked = names !== undefined || process.stdout.isTTY;
  const isQuiet = ({ status }: SweepResult): boolean => flags.json === true || (status === "waiting" && !isAsked);
  const results = await sweepOnce({ names, now: flags.now }, isQuiet, host);
  if (flags.json) printJson({ results });
  else if (results.length === 0 && isAsked) tell("Nothing is due.");
}

async function* openBody(source: string): AsyncGenerator<Buffer> {
  try {
    yield* source === "-" ? process.stdin : createReadStream(source);
  } catch (error) {
    throw new UsageError("bad_request", `${source} ${whyUnreadable(error)}.`, 'Name a file, or "-" for stdin.');
  }
}

export async function emit(name: string, source: string, flags: EmitFlags): Promise<void> {
  const host = currentHost();
  refuseInsideSeat(host);
  const { signature, delivery: deliveryId, queue, json = false } = flags;
  const receipt = await acceptWebhook(name, { body: openBody(source), signature, deliveryId }, host);
  if (!json) print(`${printableLine(receipt.message)}\n`);
  const runsNow = receipt.status === "accepted" && !queue;
  const results = runsNow ? await sweepOnce({ names: [name] }, () => json, host) : [];
  if (json) printJson({ ...receipt, results });
}
