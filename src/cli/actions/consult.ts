import { planConsultation } from "../../app/plan.js";
import { materialNotesOf } from "../../app/report.js";
import { requestFromFlags } from "../../app/request.js";
import { refuseInsideSeat } from "../../app/seating.js";
import { UsageError } from "../../contracts/errors.js";
import { currentHost } from "../../contracts/host.js";
import type { ConsultFlags } from "../commands/consult.js";
import { print, printJson, tell } from "../print.js";
import { tableOptionsOf } from "./flags.js";
import { hold } from "./hold.js";

/** `consult`, or `follow-up` when `earlier` names a run. */
export async function consult(question: string | undefined, flags: ConsultFlags, earlier?: string): Promise<void> {
  const host = currentHost();
  refuseInsideSeat(host);
  if (question === undefined && flags.request === undefined && typeof flags.diff === "string") {
    throw new UsageError(
      "bad_usage",
      `There is no question: "${flags.diff}" was taken as the revision for --diff.`,
      "Put the question before --diff.",
    );
  }
  const asked = await requestFromFlags(
    { ...flags, question, files: flags.file, choices: flags.choice },
    () => process.stdin,
    host,
  );
  const baseline = flags.baseline === undefined ? undefined : { path: flags.baseline };
  const options = { ...asked, ...tableOptionsOf(flags), diff: flags.diff, baseline };
  const plan =
    earlier === undefined
      ? await planConsultation(options, host)
      : await (await import("../../app/follow-up.js")).planFollowUp(earlier, options, host);

  if (flags.dryRun) {
    const { dryRun, renderDryRun } = await import("../../app/dry-run.js");
    const preview = await dryRun(plan, host);
    return flags.json ? printJson(preview) : print(renderDryRun(preview));
  }
  for (const note of materialNotesOf(plan.header)) tell(note);
  await hold(plan, flags, host);
}
