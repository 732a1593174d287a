import pLimit from "p-limit";
import { UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { recordVerdict } from "../../history/verdict.js";
import type { Audit } from "../../runs/audit.js";
import type { Stop } from "../../runs/header.js";
import { nextRunId } from "../../runs/run-id.js";
import { findCostStop } from "../../runs/stop.js";
import { waitForRun } from "../../runs/stored-run.js";
import type { Plan } from "../../table/plan.js";
import { recordSeat } from "../../table/seating.js";
import { hasMissingCalls } from "../resume.js";
import { runConsultation } from "../run.js";
import { BatchMemory } from "./memory.js";
import type { Batch, PlannedLine } from "./plan.js";
import { BatchSpending } from "./spending.js";

export type Step = "ask" | "resume" | "skip";
export type LineResult = { line: number } & ({ step: Step; audit: Audit } | { error: UsageError });

export interface BatchRunOptions {
  concurrency: number;
  /** Ask every line again, whatever an earlier run of the file did. */
  fresh?: boolean | undefined;
  signal: AbortSignal;
  /** Hears each line as it ends, with its place in the batch. */
  onResult(result: LineResult, index: number): void;
}

export function wasInterrupted({ status, stopped }: Audit): boolean {
  return status === "running" || ["signal", "cancelled", "owner_died", "max_cost"].includes(stopped?.reason ?? "");
}

/** A partial run that came to its own end is done: its missing seat had its chance. */
function chooseStep(earlier: Audit | undefined): Step {
  if (!earlier) return "ask";
  return hasMissingCalls(earlier) && (earlier.status === "failed" || wasInterrupted(earlier)) ? "resume" : "skip";
}

/** What a run of the batch would do with each line. Nothing is sent or stored. */
export function previewBatch(batch: Batch, host: Host, fresh = false): { line: number; step: Step }[] {
  const memory = new BatchMemory(batch, host);
  return batch.lines.map((line) => ({
    line: line.line,
    step: fresh ? "ask" : chooseStep(memory.earlierRun(line)?.audit),
  }));
}

/** An id tells when its run began, which may be hours after the line was checked. */
function startingNow(plan: Plan, host: Host): Plan {
  const id = nextRunId(host);
  const seats = plan.seats.map((seat) => recordSeat(seat, id));
  return { ...plan, header: { ...plan.header, id, seats, chair: plan.chair && recordSeat(plan.chair, id) } };
}

/** A corrected `expected` corrects the earlier run's outcome too. */
async function withOutcome(audit: Audit, expected: string | undefined, host: Host): Promise<Audit> {
  if (expected === undefined || expected === audit.verdict?.answer || audit.status === "running") return audit;
  return recordVerdict(audit.id, { ...audit.verdict, answer: expected }, host);
}

async function runLine(
  line: PlannedLine,
  memory: BatchMemory,
  spending: BatchSpending,
  options: BatchRunOptions,
  host: Host,
): Promise<{ step: Step; audit: Audit }> {
  const { signal, fresh } = options;
  const earlier = fresh ? undefined : memory.earlierRun(line);
  if (!earlier) {
    const plan = startingNow(line.plan, host);
    memory.remember(line, plan.header.id);
    return { step: "ask", audit: await runConsultation(plan, host, { signal, ...spending.watch() }) };
  }
  let { audit } = earlier;
  if (audit.status === "running") audit = await waitForRun(audit.id, host, { signal });
  const step = chooseStep(audit);
  if (step === "resume" && !signal.aborted) {
    const plan = { ...line.plan, header: earlier.header, resume: true };
    audit = await runConsultation(plan, host, { signal, ...spending.watch(audit.cost_usd) });
  }
  return { step, audit: await withOutcome(audit, line.plan.header.expected, host) };
}

/**
 * Runs the lines that are not done. After a stop, once the table proves too small, or once the limit on cost is spent,
 * no more lines start. Resolves with that limit's stop, if it held back a call.
 */
export async function runBatch(batch: Batch, host: Host, options: BatchRunOptions): Promise<Stop | undefined> {
  const memory = new BatchMemory(batch, host);
  const lock = memory.lock();
  const spending = new BatchSpending();
  let tooFewSeats = false;
  let overBudget: Stop | undefined;
  try {
    await pLimit(options.concurrency).map(batch.lines, async (line, index) => {
      if (options.signal.aborted || tooFewSeats) return;
      const stop = findCostStop(spending.total, line.plan.limits.max_cost_usd);
      if (stop && (options.fresh || chooseStep(memory.earlierRun(line)?.audit) !== "skip")) {
        overBudget = stop;
        return;
      }
      const outcome = await runLine(line, memory, spending, options, host).catch((error: unknown) => {
        if (error instanceof UsageError) return { error };
        throw error;
      });
      if ("audit" in outcome && outcome.audit.stopped?.reason === "too_few_seats") tooFewSeats = true;
      if ("audit" in outcome && outcome.audit.stopped?.reason === "max_cost") overBudget = outcome.audit.stopped;
      options.onResult({ line: line.line, ...outcome }, index);
    });
    return overBudget;
  } finally {
    lock.release();
  }
}
