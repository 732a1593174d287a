import type { Host } from "../base/host.js";
import type { Audit } from "../runs/audit.js";
import type { Plan } from "../table/plan.js";
import type { Firing, TableTask } from "./schema.js";

/** A firing that has been checked and can start. Nothing has been sent yet. */
export interface Work {
  ids: Pick<Firing, "run_id" | "thread_id">;
  /** `firing` is on record by now. */
  run(firing: Firing, signal: AbortSignal): Promise<Partial<Firing>>;
}

/** Handed in by the command line, which knows what a task's options mean. */
export interface TableRunner {
  plan(task: TableTask, routine: { name: string; event?: string | undefined }, host: Host): Promise<Plan>;
  run(plan: Plan, host: Host, signal: AbortSignal): Promise<Audit>;
}
