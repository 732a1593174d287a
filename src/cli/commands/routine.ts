import { type Command, Option } from "commander";
import type { EmitFlags, RunFlags } from "../actions/routine-run.js";
import type { AddFlags } from "../routine-flags.js";
import { examples, JSON_HELP, RESULT_GROUP, repeatable, wholeNumber } from "./options.js";
import { subcommand } from "./subcommand.js";

const NAME_HELP = "the routine's name";
const BORROWED_HELP = `
It also takes the request, table and limit options of consult, or with --review
those of review. A turn on a thread takes --timeout (default: 14400), and a new
thread --effort and --config too.`;

const actions = (): Promise<typeof import("../actions/routine.js")> => import("../actions/routine.js");

/** Accepts the options of consult and review, and gathers them as they were typed. */
function borrowTableOptions(add: Command, program: Command): string[] {
  const args: string[] = [];
  const options = program.commands
    .filter((command) => ["consult", "review"].includes(command.name()))
    .flatMap((command) => command.options.filter(({ helpGroupHeading }) => helpGroupHeading !== RESULT_GROUP));
  for (const option of options) {
    if (add.options.some(({ long }) => long === option.long)) continue;
    add.addOption(new Option(option.flags).hideHelp());
    add.on(`option:${option.name()}`, (value: unknown) =>
      args.push(typeof value === "string" ? `${option.long}=${value}` : `${option.long}`),
    );
  }
  return args;
}

function declareAdd(routine: Command, program: Command): void {
  const add = routine
    .command("add")
    .description("save a consultation, a review or a thread's turn to run again and again")
    .argument("<name>", "what to call it")
    .argument("[prompt]", 'the question, the review\'s focus or the turn; "-" reads it from stdin')
    .option("--json", JSON_HELP)
    .optionsGroup("When:")
    .option("--every <interval>", "at once, and then at this interval, such as 30m or 1d")
    .option("--cron <schedule>", 'at these times, such as "0 9 * * 1-5"')
    .option("--time-zone <zone>", "of the schedule and the daily cap (default: this machine's)")
    .option("--on-file <glob>", "when a file that matches is made or changed")
    .option("--on-webhook", "when routine emit hands it an event")
    .option("--secret-env <variable>", "require a signature made with this variable's value")
    .option("--sender <login>", "accept webhooks only from this sender (repeatable)", repeatable)
    .option("--filter <test>", "only for events that pass, as in action=opened (repeatable)", repeatable)
    .option("--max-per-day <n>", "runs in one day (default: 24)", wholeNumber)
    .optionsGroup("What, if not a consultation:")
    .option("--review [target]", "review this branch, or a base or a range")
    .option("--thread <thread>", "send a turn to this thread")
    .option("--new-thread", "start a thread each time")
    .optionsGroup("A new thread:")
    .option("--backend <name>", "such as claude or codex; by default, the model's")
    .option("--model <name>", "such as opus or gpt-5.5")
    .option("--instructions <text>", "standing instructions for the agent")
    .option("--sandbox <mode>", "what it may do, as in thread start (default: read-only)")
    .option("--approvals <policy>", "when it may ask for more, as in thread start (default: never)")
    .addHelpText("after", BORROWED_HELP)
    .addHelpText(
      "after",
      examples(
        'routine add errors "What is new?" --every 6h -f app.log:-500',
        'routine add nightly --review --again --cron "0 2 * * *"',
        'routine add specs "What is left open?" --on-file "specs/*.md"',
        'routine add triage "Find the cause." --on-webhook --new-thread',
      ),
    );
  const args = borrowTableOptions(add, program);
  add.action(async (name: string, prompt: string | undefined, flags: AddFlags) =>
    (await import("../actions/routine-add.js")).add(name, prompt, flags, args),
  );
}

export function declareRoutine(program: Command): void {
  const routine = program
    .command("routine")
    .description("consult, review or prompt a thread on a schedule or an event")
    .addHelpText("after", examples('routine add nightly --review --cron "0 2 * * *"', "routine run --watch"));
  declareAdd(routine, program);

  subcommand(routine, "run", "run what is due; for cron, systemd or launchd to call", "", "--watch", "nightly --now")
    .argument("[names...]", "only these routines")
    .option("--watch", "keep sweeping until stopped; with --json, print one line a result")
    .addOption(new Option("--now", "run the named routines once, due or not").conflicts("watch"))
    .action(async (names: string[], flags: RunFlags) => (await import("../actions/routine-run.js")).run(names, flags));

  subcommand(routine, "emit", "hand a routine a webhook's body, and run it", 'triage - --delivery "$ID" < body.json')
    .argument("<name>", NAME_HELP)
    .argument("<body>", 'a file, or "-" for stdin')
    .option("--signature <value>", "the X-Hub-Signature-256 header")
    .option("--delivery <id>", "the delivery's id; without one, duplicates are told by their body")
    .option("--queue", "return at once, and leave the run to the next sweep")
    .action(async (name: string, body: string, flags: EmitFlags) =>
      (await import("../actions/routine-run.js")).emit(name, body, flags),
    );

  subcommand(routine, "list", "list the routines, with their next and last runs", "").action(
    async (flags: { json?: boolean }) => (await actions()).list(flags),
  );
  for (const [verb, description] of [
    ["show", "show a routine and its latest runs"],
    ["enable", "let it run again, from now on"],
    ["disable", "start no more runs; one that has begun goes on"],
    ["remove", "delete it; its runs and threads stay"],
  ] as const) {
    subcommand(routine, verb, description, "nightly")
      .argument("<name>", NAME_HELP)
      .action(async (name: string, flags: { json?: boolean }) => (await actions())[verb](name, flags));
  }
}
