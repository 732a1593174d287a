import { text as readText } from "node:stream/consumers";
import { recordVerdict } from "../../app/verdict.js";
import { currentHost } from "../../contracts/host.js";
import type { VerdictFlags } from "../commands/runs.js";
import { print, printJson } from "../print.js";

export async function verdict(id: string, decision: string | undefined, flags: VerdictFlags): Promise<void> {
  const text = decision === "-" ? await readText(process.stdin) : decision;
  const audit = await recordVerdict(id, { text, answer: flags.answer, sided_with: flags.sidedWith }, currentHost());
  if (flags.json) printJson(audit);
  else print(`Recorded the verdict for ${audit.id}${audit.baseline ? ", beside its sealed baseline" : ""}.\n`);
}
