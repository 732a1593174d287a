import type { Host } from "../../base/host.js";
import { buildFirstPrompt } from "../../table/prompts.js";
import { checkEstimate } from "../table-budget.js";
import { createEstimator, type Estimate } from "../table-estimate.js";
import type { Batch } from "./plan.js";
import { previewBatch } from "./run.js";

export interface BatchEstimate {
  total?: Estimate;
  /** By the line's number in the file. */
  estimateLine?(line: number): Estimate | undefined;
  warnings: string[];
}

/** Of the lines that have not been begun. It refuses a batch whose input alone would pass the limit on cost. */
export async function estimateBatch(batch: Batch, host: Host, fresh: boolean | undefined): Promise<BatchEstimate> {
  const table = batch.lines[0]?.plan;
  if (!table) return { warnings: [] };
  const steps = previewBatch(batch, host, fresh);
  const runs = new Map(
    batch.lines
      .filter((_, index) => steps[index]?.step === "ask")
      .map(({ line, plan }) => [line, { plan, prompts: [buildFirstPrompt(plan.header)] }]),
  );
  const estimate = await createEstimator(table, host);
  const total = estimate([...runs.values()]);
  const estimateLine = (line: number): Estimate | undefined => {
    const run = runs.get(line);
    return run && estimate([run]);
  };
  return { total, estimateLine, warnings: checkEstimate(table, total) };
}
