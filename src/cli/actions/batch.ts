import { currentHost, type Host } from "../../base/host.js";
import { counted } from "../../base/text.js";
import { type BatchEstimate, estimateBatch } from "../../consult/batch/estimate.js";
import { type Batch, planBatch } from "../../consult/batch/plan.js";
import { type LineResult, previewBatch, runBatch, type Step } from "../../consult/batch/run.js";
import { Scoreboard } from "../../consult/batch/scoreboard.js";
import { describeEstimate } from "../../consult/estimate-text.js";
import type { Score } from "../../history/score.js";
import { renderMarkdown } from "../../report/markdown.js";
import { describeMaterial } from "../../report/material-lines.js";
import { buildReport } from "../../report/report.js";
import { composeTranscript } from "../../report/transcript.js";
import { chooseExitCode } from "../exit-codes.js";
import { print, printJson, tell } from "../print.js";
import { createBatchProgress } from "../progress/batch.js";
import { renderFigures, SCORE_KEY, scoreColumns } from "../score-columns.js";
import { stopOnSignals } from "../signals.js";
import type { ConsultFlags } from "./consult.js";
import { parseTableOptions } from "./flags.js";

export interface BatchFlags extends Omit<ConsultFlags, "request" | "baseline" | "baselineText" | "detach"> {
  concurrency: number;
  fresh?: boolean;
}

function dryRun(planned: Batch, flags: BatchFlags, { total, estimateLine }: BatchEstimate, host: Host): void {
  const preview = previewBatch(planned, host, flags.fresh);
  if (flags.json) {
    for (const line of preview)
      printJson({ dry_run: true, ...line, estimate: estimateLine?.(line.line) }, { oneLine: true });
    return;
  }
  const count = (step: Step): number => preview.filter((line) => line.step === step).length;
  const header = planned.lines[0]?.plan.header;
  const callsEach = header ? header.seats.length * header.planned_rounds + Number(header.chair !== undefined) : 0;
  print(
    `Dry run: every line is valid, and nothing was sent.\n${count("ask")} to ask, ${count("resume")} to resume and ` +
      `${count("skip")} done already: at most ${counted(callsEach * (count("ask") + count("resume")), "call")}.\n`,
  );
  if (total) for (const line of describeEstimate(total)) print(`${line}\n`);
}

function toRecord(result: LineResult): object {
  if ("audit" in result) return result.audit;
  const { code, message, hint } = result.error;
  return { line: result.line, error: { code, message, hint } };
}

/** Prints records in the file's order, each as soon as those before it are out. */
function jsonPrinter(): { accept(result: LineResult, index: number): void; flush(): void } {
  const waiting = new Map<number, LineResult>();
  let next = 0;
  const put = (result: LineResult): void => printJson(toRecord(result), { oneLine: true });
  return {
    accept(result, index) {
      waiting.set(index, result);
      for (let due = waiting.get(next); due; due = waiting.get(next)) {
        waiting.delete(next++);
        put(due);
      }
    },
    flush() {
      for (const [, result] of [...waiting].sort(([a], [b]) => a - b)) put(result);
    },
  };
}

function renderScoreboard(board: Scoreboard): string {
  const endings = Object.entries(board.endings).flatMap(([ending, count]) => (count > 0 ? `${count} ${ending}` : []));
  const skipped = board.skipped > 0 ? ` Skipped ${board.skipped}, done already.` : "";
  const left = board.endings.unfinished + board.endings.failed;
  const again = left > 0 ? "\nRun the same command again to make only the missing calls." : "";
  const summary = `${counted(board.total, "request")}: ${endings.join(", ")}.${skipped}${again}\n`;
  const scores = board.scores();
  if (!scores) return `${summary}Read the answers with superbrain history and superbrain show ID.\n`;
  const table = renderFigures<Score & { label: string }>(
    [...scores.seats, { label: "The table", ...scores.table }],
    [{ heading: "Seat", cell: ({ label }) => label }],
    scoreColumns(scores.table),
  );
  return `${summary}\n${table}${SCORE_KEY}`;
}

export async function batch(file: string, flags: BatchFlags): Promise<void> {
  const host = currentHost();
  const additions = {
    context: flags.context,
    constraints: flags.constraint,
    files: flags.file,
    staged: flags.staged,
    paths: flags.path,
    exclude: flags.exclude,
    choices: flags.choice,
    short_answer: flags.shortAnswer,
    language: flags.language,
  };
  const planned = await planBatch(
    { ...parseTableOptions(flags), diff: flags.diff, file, additions },
    () => process.stdin,
    host,
  );
  for (const note of new Set(planned.lines.flatMap(({ plan }) => describeMaterial(plan.header)))) tell(note);
  for (const warning of new Set(planned.lines.flatMap(({ plan }) => plan.warnings ?? []))) tell(`warning: ${warning}`);
  const needsEstimate = flags.dryRun || planned.lines[0]?.plan.limits.max_cost_usd !== undefined;
  const estimate = needsEstimate ? await estimateBatch(planned, host, flags.fresh) : { warnings: [] };
  for (const warning of estimate.warnings) tell(`warning: ${warning}`);
  if (flags.dryRun) return dryRun(planned, flags, estimate, host);

  const interruption = stopOnSignals();
  const board = new Scoreboard(planned.lines.length);
  const progress = createBatchProgress(board);
  const records = flags.json ? jsonPrinter() : undefined;
  const diagnoses = new Set<string>();
  const onResult = (result: LineResult, index: number): void => {
    const audit = "audit" in result ? result.audit : undefined;
    if (audit?.diagnosis) diagnoses.add(`${audit.diagnosis.message}\n${audit.diagnosis.hint}`);
    board.add(result);
    progress.accept(result, () => {
      records?.accept(result, index);
      // With no record to `show` later, this is the only copy of the answers.
      if (audit?.unsaved && !records) print(renderMarkdown(composeTranscript(buildReport(audit))));
      if (audit?.unsaved) tell(`warning: ${audit.warnings.at(-1)}`);
    });
  };
  const overBudget = await runBatch(planned, host, { ...flags, signal: interruption.signal, onResult }).finally(
    progress.end,
  );
  records?.flush();
  if (overBudget) tell(`Stopped early: ${overBudget.message}`);

  for (const diagnosis of diagnoses) tell(diagnosis);
  if (records) tell(renderScoreboard(board).trimEnd());
  else print(renderScoreboard(board));
  const { failed, unfinished, partial } = board.endings;
  const worst = failed + unfinished > 0 ? "failed" : partial > 0 ? "partial" : "complete";
  process.exitCode = interruption.exitCode() ?? chooseExitCode(worst, flags);
}
