import { currentHost } from "../../base/host.js";
import { resolveSeatOrChair } from "../../history/verdict.js";
import { composeDigest } from "../../report/digest.js";
import { buildReport } from "../../report/report.js";
import { composeTranscript, listPrompts, renderPrompts } from "../../report/transcript.js";
import type { StoredRun } from "../../runs/run-reader.js";
import { findRun } from "../../runs/stored-run.js";
import { print, printJson } from "../print.js";
import type { ShowFlags } from "./flags.js";
import { checkPublishable, postIfAsked, printInFormat } from "./publish.js";
import { printDocument } from "./result.js";

async function printRun({ audit, entries }: StoredRun, flags: ShowFlags): Promise<void> {
  const seat = resolveSeatOrChair(audit, flags.seat);
  const selection = { seat, round: flags.round };
  if (flags.prompts) {
    const prompts = listPrompts(entries, selection);
    return flags.json ? printJson({ id: audit.id, prompts }) : print(renderPrompts(prompts, audit));
  }
  if (flags.json) {
    const seats = audit.seats.filter((entry) => entry.id === (seat ?? entry.id));
    return printJson({
      ...audit,
      seats: seats.map((entry) => ({
        ...entry,
        rounds: entry.rounds.filter(({ round }) => round === (flags.round ?? round)),
      })),
    });
  }
  const report = buildReport(audit);
  await printDocument(flags.full || seat || flags.round ? composeTranscript(report, selection) : composeDigest(report));
}

export async function show(id: string, flags: ShowFlags): Promise<void> {
  if (flags.html) return (await import("./show-html.js")).showHtml(id, flags);
  const run = findRun(id, currentHost());
  checkPublishable(run.audit, flags);
  if (!(await printInFormat(run.audit, flags))) await printRun(run, flags);
  await postIfAsked(run.audit, flags);
}
