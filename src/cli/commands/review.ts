import { type Command, Option } from "commander";
import { SEVERITIES } from "../../runs/findings/severity.js";
import type { ResultFlags } from "../actions/flags.js";
import type { ReviewFlags } from "../actions/review.js";
import { DETACH_HELP } from "./consult.js";
import {
  examples,
  ID_HELP,
  repeatable,
  wholeNumber,
  withBaselineOptions,
  withLimitOptions,
  withPublishOptions,
  withResultOptions,
  withTableOptions,
} from "./options.js";

export function declareReview(program: Command): void {
  const command = program
    .command("review")
    .description("have the table review a change, and examine each finding")
    .argument(
      "[target]",
      'a base branch or commit, a range, or "-" for a patch on stdin (default: this branch and its edits)',
    )
    .optionsGroup("Change:")
    .option("--staged", "review the changes that are staged in git")
    .option("--pr <number|url>", "review a GitHub pull request, read through gh")
    .option("--path <glob>", "review only this (repeatable)", repeatable)
    .option("--exclude <glob>", "leave this out (repeatable)", repeatable)
    .option("--encoding <name>", "read files in this encoding, such as gbk, not UTF-8")
    .optionsGroup("Review:")
    .option("--focus <text>", "what to look at most closely")
    .option("--again [id]", "continue this branch's last review: what is fixed, open and new")
    .addOption(new Option("--fail-on <severity>", "exit with 5 if a finding this severe stands").choices(SEVERITIES))
    .option("--language <name>", "write findings in this language");
  withBaselineOptions(command);
  withTableOptions(command, "1 lists the findings without examining them; auto is the same as 2 (default: 2)");
  withLimitOptions(command, { request: false, timeoutS: "600" })
    .option("--part-chars <n>", "split the change into parts of this size (default: 120000)", wholeNumber)
    .option("--max-request-chars <n>", "the same as --part-chars", wholeNumber)
    .option("--max-parts <n>", "refuse a change that needs more parts (default: 8)", wholeNumber);
  withPublishOptions(withResultOptions(command))
    .option("--dry-run", "show what each seat would get, and send nothing")
    .option("--detach", DETACH_HELP)
    .addHelpText(
      "after",
      examples(
        "review",
        "review --again",
        'review main --focus "locking" --exclude "docs/**"',
        "review --staged --fail-on high",
        "review --pr 12 --post",
      ),
    )
    .action(async (target: string | undefined, flags: ReviewFlags) =>
      (await import("../actions/review.js")).review(target, flags),
    );
}

function declareDecision(
  program: Command,
  name: string,
  decision: "accepted" | "dismissed",
  description: string,
  example: string,
): void {
  program
    .command(name)
    .description(description)
    .argument("<id>", ID_HELP)
    .argument("<finding>", "the finding's id, such as F3")
    .argument("[reason]", "why, for the record")
    .option("--json", "print the audit record")
    .addHelpText("after", examples(example))
    .action(async (id: string, finding: string, reason: string | undefined, flags: ResultFlags) =>
      (await import("../actions/decide.js")).decide(id, finding, { decision, reason }, flags),
    );
}

export function declareDismiss(program: Command): void {
  declareDecision(
    program,
    "dismiss",
    "dismissed",
    "set a review's finding aside, so that it trips no gate",
    'dismiss last F3 "The caller holds the lock."',
  );
}

export function declareAccept(program: Command): void {
  declareDecision(program, "accept", "accepted", "record that a review's finding is right", "accept last F1");
}
