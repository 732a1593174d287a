import type { Host } from "../../base/host.js";
import { describeMaterial } from "../../report/material-lines.js";
import { sumUpFiltered } from "../../report/skipped.js";
import type { Plan } from "../../table/plan.js";
import { print, printJson, tell } from "../print.js";
import { createProgress } from "../progress/progress.js";
import { printProse } from "../prose.js";
import { runByKind } from "../run-by-kind.js";
import { stopOnSignals } from "../signals.js";
import type { ResultFlags } from "./flags.js";
import { postIfAsked } from "./publish.js";
import { printResult } from "./result.js";

async function detach(plan: Plan, { json }: ResultFlags, host: Host): Promise<void> {
  const id = await (await import("../../consult/detach.js")).detachRun(plan, host);
  if (json) printJson({ id, status: "running" });
  else print(`${id}\n`);
  tell(`It runs in the background. Get the result with: superbrain wait ${id}`);
}

/** Runs a plan in the foreground with its progress and result, or hands it to the background. */
export async function runPlan(plan: Plan, flags: ResultFlags & { detach?: boolean }, host: Host): Promise<void> {
  if (flags.detach) return detach(plan, flags, host);
  const interruption = stopOnSignals();
  const progress = await createProgress();
  const audit = await runByKind(plan, host, { signal: interruption.signal, onEntry: progress.accept }).finally(
    progress.end,
  );
  await printResult(audit, flags);
  await postIfAsked(audit, flags, interruption.signal);
  process.exitCode = interruption.exitCode() ?? process.exitCode;
}

/** `prompts` has round 1's prompt for each part. */
export async function previewPlan(plan: Plan, prompts: string[], { json }: ResultFlags, host: Host): Promise<void> {
  const { dryRun, renderDryRun } = await import("../../consult/dry-run.js");
  const preview = await dryRun(plan, prompts, host);
  if (json) return printJson(preview);
  const { summary, prompt } = renderDryRun(preview);
  if (!process.stdout.isTTY) return print(`${summary}\n\n${prompt}\n`);
  // A terminal shows what came last, and the prompt may be thousands of lines.
  print(`${prompt}\n${"-".repeat(72)}\n`);
  await printProse(`${summary}\n`);
}

const MAX_ANNOUNCED = 12;

/** Says, before any call, what was masked, shortened or left out. */
export function announceMaterial({ header }: Plan): void {
  const notes = describeMaterial({ ...header, skipped: sumUpFiltered(header.skipped) });
  for (const note of notes.slice(0, MAX_ANNOUNCED)) tell(note);
  if (notes.length > MAX_ANNOUNCED) tell(`and ${notes.length - MAX_ANNOUNCED} more; --dry-run lists them all`);
}
