import { type Command, InvalidArgumentError, Option } from "commander";
import type { Audit, Status } from "../../runs/audit.js";
import type { HistoryFlags, PruneFlags } from "../actions/history.js";
import type { StatsFlags } from "../actions/stats.js";
import { examples, JSON_HELP, wholeNumber } from "./options.js";

const STATUSES: Status[] = ["running", "complete", "partial", "failed"];
const KINDS: Audit["kind"][] = ["consultation", "review", "agent", "thread"];

function withPeriodOptions(command: Command): Command {
  return command
    .option("--since <when>", "from this date (2026-03-31) or age (7d, 12h)")
    .option("--until <when>", "up to this date, which is included, or age");
}

function wholeNumberOrZero(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

export function declareHistory(program: Command): void {
  withPeriodOptions(program.command("history").description("list and search past runs"))
    .argument("[words...]", "words that must all occur in the question or the answers")
    .addOption(new Option("--status <status>", "only runs in this state").choices(STATUSES))
    .addOption(new Option("--kind <kind>", "only runs of this kind").choices(KINDS))
    .option("--seat <name>", "only runs with this seat or model")
    .option("--here", "only runs that began in this repository")
    .option("-n, --limit <n>", "list at most this many (default: 20)", wholeNumber)
    .option("--before <id>", "only runs older than this one: the next page")
    .option("--json", JSON_HELP)
    .addHelpText(
      "after",
      examples("history", "history retry idempotent", "history --status partial --seat kimi --since 7d"),
    )
    .action(async (words: string[], flags: HistoryFlags) =>
      (await import("../actions/history.js")).history(words, flags),
    );
}

export function declareStats(program: Command): void {
  withPeriodOptions(program.command("stats").description("show each seat's track record"))
    .option("--json", JSON_HELP)
    .addHelpText("after", examples("stats", "stats --since 30d --json"))
    .action(async (flags: StatsFlags) => (await import("../actions/stats.js")).stats(flags));
}

export function declarePrune(program: Command): void {
  program
    .command("prune")
    .description("remove old runs; the track record stays")
    .option("--older-than <when>", "runs that began before this age (30d, 8w) or date")
    .option("--keep <n>", "all but this many of the newest", wholeNumberOrZero)
    .option("--dry-run", "list what would go, and remove nothing")
    .option("--json", JSON_HELP)
    .addHelpText("after", examples("prune --older-than 30d --dry-run", "prune --older-than 8w --keep 100"))
    .action(async (flags: PruneFlags) => (await import("../actions/history.js")).prune(flags));
}
