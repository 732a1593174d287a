import type { Command } from "commander";
import type { StartFlags, TurnFlags } from "../actions/thread.js";
import { repeatable, seconds } from "./options.js";
import { choice, onThread, subcommand } from "./subcommand.js";

const PROMPT_HELP = 'the message, or "-" to read it from stdin';
const FILE_HELP = 'send a file, a folder, a glob or "-" with the prompt (repeatable)';
const WAIT_HELP = "stay for the answer, as thread wait does";

const actions = (): Promise<typeof import("../actions/thread.js")> => import("../actions/thread.js");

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

/** The commands that send a thread a prompt. */
export function declareTurns(thread: Command): void {
  withSettings(
    subcommand(
      thread,
      "start",
      "make a thread and start its first turn",
      'review "Find the race in src/lock.ts" --model opus',
      'fix "Fix the test" --sandbox workspace-write',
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
}
