import { Argument, type Command } from "commander";
import type { DemoName } from "../../consult/demo/scripts.js";
import type { ConsultFlags } from "../actions/consult.js";
import type { ResultFlags } from "../actions/flags.js";
import {
  examples,
  ID_HELP,
  repeatable,
  withBaselineOptions,
  withContextOptions,
  withLimitOptions,
  withResultOptions,
  withTableOptions,
} from "./options.js";

export const DETACH_HELP = "print the run's id at once, and go on in the background";

function withConsultOptions(command: Command): Command {
  command
    .argument("[question]", 'the question, or "-" to read it from stdin')
    .optionsGroup("Request:")
    .option("--request <file>", 'read a JSON request from a file or "-"');
  withContextOptions(command)
    .option(
      "-f, --file <path>",
      'send a file, an image, a folder, a glob or "-"; lines with FILE:10-20, the end with FILE:-200 (repeatable)',
      repeatable,
    )
    .option("--encoding <name>", "read files in this encoding, such as gbk, not UTF-8")
    .option("--diff [rev]", "send the working changes, against HEAD or rev")
    .option("--staged", "send the changes that are staged in git")
    .option("--path <glob>", "of a diff or folder, send only this (repeatable)", repeatable)
    .option("--exclude <glob>", "of a diff or folder, leave this out (repeatable)", repeatable)
    .option("--choice <text>", "an option to pick from; picks are tallied (repeatable)", repeatable)
    .option("--expect <choice>", "exit with 5 unless this choice wins outright")
    .option("--short-answer", "ask for a short final answer, and tally it")
    .option("--language <name>", "answer in this language, not the question's");
  withBaselineOptions(command);
  return withResultOptions(withLimitOptions(withTableOptions(command)))
    .option("--dry-run", "show what each seat would get, and send nothing")
    .option("--detach", DETACH_HELP);
}

export function declareConsult(program: Command): void {
  withConsultOptions(program.command("consult").description("put a question to the table"))
    .addHelpText(
      "after",
      examples(
        'consult "Is this change safe to ship?" --diff',
        'consult "Which store?" --choice SQLite --choice Postgres -f docs/',
        'consult "Why is this slow?" --seat claude:opus --seat claude:sonnet',
        "consult --request request.json --baseline ~/my-view.md --detach",
      ),
    )
    .action(async (question: string | undefined, flags: ConsultFlags) =>
      (await import("../actions/consult.js")).consult(question, flags),
    );
}

export function declareFollowUp(program: Command): void {
  withConsultOptions(
    program
      .command("follow-up")
      .description("ask the same table more, with the earlier exchange as context")
      .argument("<id>", ID_HELP),
  )
    .addHelpText("after", examples('follow-up last "And with ten times the traffic?"'))
    .action(async (id: string, question: string | undefined, flags: ConsultFlags) =>
      (await import("../actions/consult.js")).consult(question, flags, id),
    );
}

export function declareDemo(program: Command): void {
  program
    .command("demo")
    .description("run a scripted consultation or review, with no account and no network")
    .addArgument(
      new Argument("[name]", "a vote (the default), an open question or a review").choices(["vote", "open", "review"]),
    )
    .option("--json", "print the audit record")
    .addHelpText("after", examples("demo", "demo review", "demo open --json"))
    .action(async (name: DemoName | undefined, flags: ResultFlags) =>
      (await import("../actions/demo.js")).demo(name, flags),
    );
}
