import { digestOf, transcriptOf } from "../../report/report.js";
import type { Audit } from "../../runs/audit.js";
import { exitCodeFor } from "../exit-codes.js";
import { print, printJson, tell } from "../print.js";
import type { ResultFlags } from "./flags.js";

export async function printMarkdown(markdown: string): Promise<void> {
  print(
    process.stdout.isTTY ? (await import("../terminal-markdown.js")).forTerminal(markdown, process.stdout) : markdown,
  );
}

/** Prints a run's record or digest, and sets the exit code by its status. */
export async function printResult(audit: Audit, flags: ResultFlags): Promise<void> {
  // With no record to `show` later, a digest that cut an answer would lose it.
  if (flags.json) printJson(audit);
  else await printMarkdown(audit.unsaved ? transcriptOf(audit) : digestOf(audit));
  if (audit.unsaved) tell(`warning: ${audit.warnings.at(-1)}`);
  if (flags.json && audit.diagnosis) tell(`${audit.diagnosis.message}\n${audit.diagnosis.hint}`);
  process.exitCode = exitCodeFor(audit.status, flags);
}
