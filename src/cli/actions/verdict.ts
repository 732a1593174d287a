import { text as readText } from "node:stream/consumers";
import { currentHost } from "../../base/host.js";
import { recordVerdict, VERDICT_TARGET } from "../../history/verdict.js";
import { print, printJson } from "../print.js";
import { chooseRunId } from "./choose-run.js";

export interface VerdictFlags {
  answer?: string;
  sidedWith?: string[];
  json?: boolean;
}

export async function verdict(reference: string, decision: string | undefined, flags: VerdictFlags): Promise<void> {
  const host = currentHost();
  const id = chooseRunId(reference, VERDICT_TARGET, host);
  const text = decision === "-" ? await readText(process.stdin) : decision;
  const audit = await recordVerdict(id, { text, answer: flags.answer, sided_with: flags.sidedWith }, host);
  if (flags.json) printJson(audit);
  else print(`Recorded the verdict for ${audit.id}${audit.baseline ? ", beside its sealed baseline" : ""}.\n`);
}
