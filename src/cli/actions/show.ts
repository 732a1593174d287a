import { currentHost } from "../../base/host.js";
import { seatNamed } from "../../history/verdict.js";
import { digestOf, promptsOf, renderPrompts, transcriptOf } from "../../report/report.js";
import { findRun } from "../../runs/stored-run.js";
import { print, printJson } from "../print.js";
import type { ShowFlags } from "./flags.js";
import { printMarkdown } from "./result.js";

export async function show(id: string, flags: ShowFlags): Promise<void> {
  if (flags.html) return (await import("./show-html.js")).showHtml(id, flags);
  const { audit, entries } = findRun(id, currentHost());
  const seat = flags.seat === undefined || flags.seat === audit.chair?.id ? flags.seat : seatNamed(audit, flags.seat);
  const selection = { seat, round: flags.round };
  if (flags.prompts) {
    const prompts = promptsOf(entries, selection);
    return flags.json ? printJson({ id: audit.id, prompts }) : print(renderPrompts(prompts));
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
  await printMarkdown(flags.full || seat || flags.round ? transcriptOf(audit, selection) : digestOf(audit));
}
