import type { Command } from "commander";
import type { BatchFlags } from "../actions/batch.js";
import {
  examples,
  repeatable,
  wholeNumber,
  withContextOptions,
  withLimitOptions,
  withTableOptions,
} from "./options.js";

export function declareBatch(program: Command): void {
  const command = program
    .command("batch")
    .description("put a file of questions to the table, and score the answers")
    .argument("<file>", 'JSON Lines, or "-": a request a line, with "expected" if you know the answer')
    .optionsGroup("For every line:");
  withContextOptions(command)
    .option("-f, --file <path>", "also send a file, a folder or a glob (repeatable)", repeatable)
    .option("--diff [rev]", "also send the working changes, against HEAD or rev")
    .option("--staged", "also send the changes that are staged in git")
    .option("--path <glob>", "of a diff or folder, send only this (repeatable)", repeatable)
    .option("--exclude <glob>", "of a diff or folder, leave this out (repeatable)", repeatable)
    .option("--choice <text>", "add an option to pick from (repeatable)", repeatable)
    .option("--short-answer", "ask for a short final answer, and tally it")
    .option("--language <name>", "answer in this language");
  withLimitOptions(withTableOptions(command))
    .optionsGroup("Options:")
    .option("-j, --concurrency <n>", "consultations at a time", wholeNumber, 2)
    .option("--fresh", "ask every line again, even those that are done")
    .option("--dry-run", "check every line, and send nothing")
    .option("--strict", "exit with 3 when any result is partial")
    .option("--json", "print one audit record a line, in the file's order")
    .addHelpText(
      "after",
      examples("batch questions.jsonl", "batch questions.jsonl --rounds 1 -j 4 --json > audits.jsonl"),
    )
    .action(async (file: string, flags: BatchFlags) => (await import("../actions/batch.js")).batch(file, flags));
}
