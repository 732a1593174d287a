import { composeDigest } from "../../report/digest.js";
import type { Block } from "../../report/document.js";
import { renderMarkdown, type Style } from "../../report/markdown.js";
import { buildReport } from "../../report/report.js";
import { composeTranscript } from "../../report/transcript.js";
import type { Audit } from "../../runs/audit.js";
import { explainClosedGate, warnOfOpenGate } from "../../table/gate.js";
import { chooseExitCode, EXIT } from "../exit-codes.js";
import { guardWorkflowLog, print, printJson, tell } from "../print.js";
import { tellProse } from "../prose.js";
import type { ResultFlags } from "./flags.js";
import { printInFormat } from "./publish.js";

/** Undefined when stdout is not a terminal. */
export async function loadTerminalStyle(): Promise<Style | undefined> {
  return process.stdout.isTTY ? (await import("../terminal.js")).createTerminalStyle(process.stdout) : undefined;
}

export async function printDocument(blocks: Block[]): Promise<void> {
  print(guardWorkflowLog(renderMarkdown(blocks, await loadTerminalStyle())));
}

/** Without --again, the next review would know nothing of this one, or of what was dismissed. */
function describeNextSteps({ id, findings = [], scripted, unsaved }: Audit): string | undefined {
  const standing = findings.some(({ status, user }) => status !== "rejected" && status !== "minor" && !user);
  if (!standing || scripted || unsaved) return undefined;
  return [
    `If a finding is wrong: superbrain dismiss ${id} FINDING "why"`,
    "After a fix, review with --again to see what is fixed, open and new.",
  ].join("\n");
}

/** Prints a run's record or digest, and sets the exit code by its status. */
export async function printResult(audit: Audit, flags: ResultFlags): Promise<void> {
  // With no record to `show` later, a digest that cut an answer would lose it.
  const compose = audit.unsaved ? composeTranscript : composeDigest;
  if (flags.json) printJson(audit);
  else if (!(await printInFormat(audit, flags))) await printDocument(compose(buildReport(audit)));
  if (audit.unsaved) tell(`warning: ${audit.warnings.at(-1)}`);
  if (flags.json && audit.diagnosis) tell(`${audit.diagnosis.message}\n${audit.diagnosis.hint}`);
  process.exitCode = chooseExitCode(audit.status, flags);
  if (audit.status !== "complete" && audit.status !== "partial") return;
  // Only a person needs these. A host has them in its skill.
  const steps = process.stderr.isTTY && !audit.stopped && describeNextSteps(audit);
  if (steps) await tellProse(`\n${steps}`);
  const refusal = explainClosedGate(audit);
  if (refusal === undefined) {
    const warning = process.exitCode === EXIT.ok && warnOfOpenGate(audit);
    if (warning) await tellProse(`warning: ${warning}`);
    return;
  }
  await tellProse(`The gate says no: ${refusal}`);
  process.exitCode = EXIT.gateClosed;
}
