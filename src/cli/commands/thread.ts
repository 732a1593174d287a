import type { Command } from "commander";
import type { ThreadWaitFlags } from "../actions/thread.js";
import type { ListFlags, OutputFlags, ReadFlags } from "../actions/thread-read.js";
import { examples, secondsOrZero, wholeNumber } from "./options.js";
import { choice, onThread, subcommand, THREAD_HELP } from "./subcommand.js";
import { declareTurns } from "./thread-turns.js";

const FULL_HELP = "whole texts, in place of their first lines";

const controls = (): Promise<typeof import("../actions/thread-control.js")> => import("../actions/thread-control.js");

function declareControls(thread: Command): void {
  onThread(thread, "unqueue", "take a turn out of the queue", "review 1", "review q_3fa2")
    .argument("<item>", "the queued turn's id, or its position from 1")
    .action(async (name: string, item: string, flags: OutputFlags) => (await controls()).unqueue(name, item, flags));

  onThread(thread, "cancel", "stop the running turn; the queue goes on", "review").action(
    async (name: string, flags: OutputFlags) => (await controls()).cancel(name, flags),
  );

  subcommand(
    thread,
    "answer",
    "settle an approval or a question",
    "r_91c04b7e2a accept",
    "review decline",
    'review "Postgres"',
  )
    .argument("<request>", "a request's id, or a thread that has one waiting")
    .argument("<reply...>", "accept, decline or cancel; or one answer for each question")
    .action(async (target: string, reply: string[], flags: OutputFlags) =>
      (await controls()).answer(target, reply, flags),
    );
}

function declareReading(thread: Command): void {
  onThread(thread, "wait", "wait until it has finished or needs an answer", "review", "review --timeout 100 --json")
    .option("--timeout <s>", "stop waiting after this long, with exit code 4; the thread goes on", secondsOrZero)
    .option("--full", FULL_HELP)
    .action(async (name: string, flags: ThreadWaitFlags) => (await import("../actions/thread.js")).wait(name, flags));

  onThread(thread, "read", "show the latest turns", "review", "review --last 1 --full")
    .option("--last <n>", "this many turns (default: 5, or all with --full)", wholeNumber)
    .option("--turn <id>", "only this turn")
    .option("--full", "whole texts, with the tools that it used")
    .action(async (name: string, flags: ReadFlags) => (await import("../actions/thread-read.js")).read(name, flags));

  subcommand(thread, "list", "list threads, the latest first", "", "--status waiting")
    .addOption(
      choice("--status <status>", "only these", [
        "idle",
        "running",
        "waiting",
        "completed",
        "failed",
        "cancelled",
        "unknown",
      ]),
    )
    .option("--all", "add the Claude and Codex sessions that were started in a terminal")
    .option("--backend <name>", "only this backend's")
    .option("--cwd <dir>", "only those that work in this folder")
    .option("--tag <tag>", "only those with this tag")
    .option("-n, --limit <n>", "list at most this many", wholeNumber, 50)
    .option("--full", FULL_HELP)
    .action(async (flags: ListFlags) => (await import("../actions/thread-read.js")).list(flags));

  subcommand(thread, "status", "show one thread's state, or all that are at work", "", "review")
    .argument("[thread]", THREAD_HELP)
    .option("--full", FULL_HELP)
    .action(async (name: string | undefined, flags: OutputFlags) =>
      (await import("../actions/thread-read.js")).status(name, flags),
    );
}

export function declareThread(program: Command): void {
  const thread = program
    .command("thread")
    .description("hold named conversations with one agent: steer, queue and approve")
    .addHelpText(
      "after",
      examples(
        'thread start review "Find the race in src/lock.ts" --model opus',
        'thread steer review "Look at release() first"',
        "thread wait review",
      ),
    );
  declareTurns(thread);
  declareControls(thread);
  declareReading(thread);
  onThread(thread, "rename", "give it another name", "review lock-race")
    .argument("<name>", "the new name")
    .action(async (name: string, newName: string, flags: OutputFlags) =>
      (await controls()).rename(name, newName, flags),
    );
  onThread(thread, "remove", "forget it; its worktree goes too if nothing changed there", "review")
    .option("--force", "cancel its running and queued turns")
    .action(async (name: string, flags: OutputFlags) => (await controls()).remove(name, flags));
  subcommand(thread, "shutdown", "cancel all turns and end their programs; threads and queues are kept", "").action(
    async (flags: OutputFlags) => (await controls()).shutdown(flags),
  );
}
