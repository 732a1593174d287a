import type { Host } from "../../base/host.js";
import { firstPrompt } from "../../table/prompts.js";
import { checkEstimate } from "../table-budget.js";
import { type Estimate, estimateRuns } from "../table-estimate.js";
import type { Batch } from "./plan.js";
import { previewBatch } from "./run.js";

/** Of the lines that have not been begun. It refuses a batch whose input alone would pass the limit on cost. */
export async function estimateBatch(
  batch: Batch,
  host: Host,
  fresh: boolean | undefined,
): Promise<{ estimate?: Estimate; warnings: string[] }> {
  const table = batch.lines[0]?.plan;
  if (!table) return { warnings: [] };
  const steps = previewBatch(batch, host, fresh);
  const runs = batch.lines
    .filter((_, index) => steps[index]?.step === "ask")
    .map(({ plan }) => ({ plan, prompts: [firstPrompt(plan.header)] }));
  const estimate = await estimateRuns(table, runs, host);
  return { estimate, warnings: checkEstimate(table, estimate) };
}
