import { type Command, InvalidArgumentError, Option } from "commander";
import type { Rounds } from "../../config/schema.js";
import { FORMATS } from "../../review/formats/names.js";
import { EFFORTS } from "../../seats/schemas/efforts.js";

export const ID_HELP = 'a run\'s id, a unique prefix of it, or "last"';
/** The options that say what to do with a result. A routine takes all of a command's others. */
export const RESULT_GROUP = "Options:";
export const JSON_HELP = "print one JSON document";
const ROUNDS_HELP = "1 stops after the independent answers; auto does when their votes are unanimous (default: 2)";

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  superbrain ${line}`).join("\n")}`;
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function literalText(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError("Write some text, or leave the option out.");
  if (text === "-") throw new InvalidArgumentError("Give the text itself: this option does not read stdin.");
  return text;
}

/** A second value would otherwise replace the first without a word. */
function singleText(text: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError("Give the option once, with all of its text.");
  return literalText(text);
}

export function secondsOrZero(text: string): number {
  if (!/^(\d+\.?\d*|\.\d+)$/.test(text) || Number(text) > 1_000_000)
    throw new InvalidArgumentError("Give a number of seconds, such as 90 or 0.5.");
  return Number(text);
}

export function seconds(text: string): number {
  if (secondsOrZero(text) === 0) throw new InvalidArgumentError("Give more than 0 seconds.");
  return Number(text);
}

export function dollarAmount(text: string): number {
  const usd = Number(text.replace(/^\$/, ""));
  if (!(usd > 0 && Number.isFinite(usd))) throw new InvalidArgumentError("Give dollars, such as 0.50.");
  return usd;
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

function roundCount(text: string): Rounds {
  if (text === "auto") return text;
  if (text !== "1" && text !== "2") throw new InvalidArgumentError("Give 1, 2 or auto.");
  return text === "1" ? 1 : 2;
}

export function withContextOptions(command: Command): Command {
  return command
    .option("--context <text>", "facts that the seats need, without your own view", singleText)
    .option("--constraint <text>", "what any answer must respect (repeatable)", (text, earlier: string[] | undefined) =>
      repeatable(literalText(text), earlier),
    );
}

export function withBaselineOptions(command: Command): Command {
  return command
    .option("--baseline <file>", "seal your own view first; no seat sees it")
    .option("--baseline-text <text>", "the same, with the view as text", singleText);
}

export function withSeatOptions(command: Command): Command {
  return command
    .option("--config <file>", "use this config file")
    .option(
      "--seat <name[:model]>",
      "use this seat, such as codex, claude:opus or claude:opus:high; superbrain seats lists them (repeatable)",
      repeatable,
    );
}

export function withTableOptions(command: Command, roundsHelp = ROUNDS_HELP): Command {
  return withSeatOptions(command.optionsGroup("Table:"))
    .option("--table <name>", "use this named table of the config; other flags override it")
    .option("--chair <seat>", "have this seat add a synthesis")
    .addOption(new Option("--effort <level>", "how hard every seat should reason").choices(EFFORTS))
    .option("--rounds <1|2|auto>", roundsHelp, roundCount)
    .option("--blind", "in round 2, hide from a seat which answer is its own")
    .option("--seed <text>", "fix the order in which peers are shown")
    .option("--workspace <dir>", "let seats read, and only read, this folder");
}

/** `request: false` is for a command that takes no new request. */
export function withLimitOptions(
  command: Command,
  { request = true, timeoutS = "180; 600 at high effort" } = {},
): Command {
  command
    .optionsGroup("Limits:")
    .option("--timeout <s>", `seconds for one call (default: ${timeoutS})`, seconds)
    .option("--total-timeout <s>", "seconds in all (default: follows --timeout)", seconds)
    .option("--grace <s>", "once the quorum has answered, wait at most this long for the rest", secondsOrZero)
    .option("--max-cost <usd>", "start no further call once this much is spent", dollarAmount)
    .option("--max-output-bytes <n>", "the most that one call may print (default: 2000000)", wholeNumber);
  return request
    ? command.option(
        "--max-request-chars <n>",
        "the most that the question and its files may hold (default: 40000)",
        wholeNumber,
      )
    : command;
}

/** `otherViews` are the command's options that choose what is printed, besides --json. */
export function withPublishOptions(command: Command, otherViews: string[] = []): Command {
  const format = new Option("--format <format>", "print a review in this form").choices(FORMATS);
  return command
    .addOption(format.conflicts(["json", ...otherViews]))
    .addOption(new Option("--post", "leave the review on its pull request").conflicts(otherViews));
}

export function withResultOptions(command: Command): Command {
  return command
    .optionsGroup(RESULT_GROUP)
    .option("--strict", "exit with 3 when the result is partial")
    .option("--json", "print the audit record");
}
