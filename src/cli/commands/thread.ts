import { type Command, Option } from "commander";
import type { StartFlags, ThreadWaitFlags, TurnFlags } from "../actions/thread.js";
import type { ListFlags, OutputFlags, ReadFlags } from "../actions/thread-read.js";
import { examples, JSON_HELP, repeatable, seconds, secondsOrZero, wholeNumber } from "./options.js";

const THREAD_HELP = "a thread's name, its id or a prefix of that, a seat's id, or \"last\"";
const PROMPT_HELP = 'the message, or "-" to read it from stdin';
const FULL_HELP = "whole texts, in place of their first lines";
const FILE_HELP = 'send a file, a folder, a glob or "-" with the prompt (repeatable)';
const WAIT_HELP = "stay for the answer, as thread wait does";

const actions = (): Promise<typeof import("../actions/thread.js")> => import("../actions/thread.js");
const controls = (): Promise<typeof import("../actions/thread-control.js")> => import("../actions/thread-control.js");

function choice(flags: string, description: string, choices: string[]): Option {
  return new Option(flags, description).choices(choices);
}

function withSettings(command: Command): Command {
  return command
    .option("-f, --file <path>", FILE_HELP, repeatable)
    .option("--model <name>", "such as opus or gpt-5.5")
    .option("--effort <level>", "how hard the model should reason, such as low or high")
    .option("--instructions <text>", "standing instructions for the agent")
    .addOption(
      choice("--sandbox <mode>", "what it may do unasked; at first, read-only", [
        "read-only",
        "workspace-write",
        "danger-full-access",
        "full-access",
      ]),
    )
    .addOption(
      choice("--approvals <policy>", "when it may ask for more; never declines at once", [
        "on-request",
        "untrusted",
        "never",
      ]),
    )
    .option("--plan", "plan without acting")
    .option("--no-plan", "leave plan mode")
    .option("--request-timeout <s>", "decline a request after this long (default: 300)", seconds)
    .option("--wait", WAIT_HELP);
}

function subcommand(thread: Command, name: string, description: string, ...lines: string[]): Command {
  return thread
    .command(name)
    .description(description)
    .option("--json", JSON_HELP)
    .addHelpText("after", examples(...lines.map((line) => `thread ${name} ${line}`.trim())));
}

function onThread(thread: Command, name: string, description: string, ...lines: string[]): Command {
  return subcommand(thread, name, description, ...lines).argument("<thread>", THREAD_HELP);
}

function declareTurns(thread: Command): void {
  withSettings(
    subcommand(
      thread,
      "start",
      "make a thread and start its first turn",
      'review "Find the race in src/lock.ts" --model opus',
      'fix "Fix the failing test" --backend codex --sandbox workspace-write',
    )
      .argument("[name]", "what to call it")
      .argument("[prompt]", PROMPT_HELP)
      .option("--prompt <text>", "the prompt of a thread that is named after it")
      .option("--backend <name>", "claude, codex, kimi, qoderclicn, gemini, qwen or opencode; by default, the model's")
      .option("--cwd <dir>", "the folder that it works in (default: this one)")
      .option("--worktree", "give it a git branch and folder of its own")
      .option("--fork <session>", "begin as a copy of a session from a terminal")
      .option("--cli-arg <arg>", "pass this argument to its program, as in --cli-arg=--chrome (repeatable)", repeatable)
      .option("--settings-file <file>", "add Claude's settings in JSON, or Codex's config in TOML")
      .option("--endpoint <url>", "use a running codex app-server at unix://PATH or ws://HOST:PORT")
      .option("--config <file>", "use this config file")
      .option("--tag <tag>", "tag it (repeatable)", repeatable),
  ).action(async (name: string | undefined, prompt: string | undefined, flags: StartFlags) =>
    (await actions()).start(name, prompt, flags),
  );

  withSettings(onThread(thread, "send", "start the next turn of an idle thread", 'review "Now propose a fix" --wait'))
    .argument("<prompt>", PROMPT_HELP)
    .action(async (name: string, prompt: string, flags: TurnFlags) =>
      (await actions()).send(name, prompt, "refuse", flags),
    );

  onThread(
    thread,
    "steer",
    "correct the running turn",
    'review "Leave the tests alone"',
    'review "Wrong file" --interrupt',
  )
    .argument("<prompt>", PROMPT_HELP)
    .option("-f, --file <path>", FILE_HELP, repeatable)
    .option("--interrupt", "stop its present work first")
    .option("--wait", WAIT_HELP)
    .action(async (name: string, prompt: string, flags: TurnFlags) =>
      (await actions()).send(name, prompt, flags.interrupt ? "interrupt" : "steer", flags),
    );

  withSettings(onThread(thread, "queue", "add a turn to run after the others", 'review "Then check the docs"'))
    .argument("<prompt>", PROMPT_HELP)
    .action(async (name: string, prompt: string, flags: TurnFlags) =>
      (await actions()).send(name, prompt, "queue", flags),
    );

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
    .action(async (name: string, flags: ThreadWaitFlags) => (await actions()).wait(name, flags));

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
    .option("--limit <n>", "at most this many", wholeNumber, 50)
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
