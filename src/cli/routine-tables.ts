import { Command, CommanderError, type OptionValues } from "commander";
import { UsageError } from "../base/errors.js";
import { planConsultation } from "../consult/plan.js";
import { planReview } from "../review/plan.js";
import type { TableTask } from "../routines/schema.js";
import type { TableRunner } from "../routines/work.js";
import { type ConsultFlags, parseConsultOptions } from "./actions/consult.js";
import { parseReviewOptions, type ReviewFlags } from "./actions/review.js";
import { declareConsult } from "./commands/consult.js";
import { declareReview } from "./commands/review.js";
import { runByKind } from "./run-by-kind.js";

/** Reads stored options as the command that they belong to would. */
export function parseStoredArgs<Flags extends OptionValues>(kind: TableTask["kind"], args: string[]): Flags {
  const program = new Command().exitOverride().configureOutput({ outputError: () => {} });
  (kind === "review" ? declareReview : declareConsult)(program);
  const [command = program] = program.commands;
  const hint = `See: superbrain ${command.name()} --help`;
  try {
    const [unknown] = command.parseOptions(args).unknown;
    if (unknown === undefined) return command.opts<Flags>();
    throw new UsageError("bad_usage", `${unknown.split("=")[0]} does not apply to a ${kind}.`, hint);
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    throw new UsageError("bad_usage", error.message.replace(/^error: /, ""), hint);
  }
}

function refuseStdin(): never {
  throw new UsageError("bad_usage", "A routine has no stdin to read when it runs.", "Name a file instead of -.");
}

export const TABLES: TableRunner = {
  async plan({ kind, prompt, target, args }, routine, host) {
    if (kind === "review") {
      const flags = parseStoredArgs<ReviewFlags>(kind, args);
      if (target === "-") refuseStdin();
      const focus = [prompt, flags.focus].filter(Boolean).join("\n");
      return planReview({ ...(await parseReviewOptions(target, { ...flags, focus })), routine }, host);
    }
    const flags = parseStoredArgs<ConsultFlags>(kind, args);
    const options = await parseConsultOptions(prompt, flags, refuseStdin, host);
    return planConsultation({ ...options, routine }, host);
  },
  run: (plan, host, signal) => runByKind(plan, host, { signal, mustBeStored: true }),
};
