import { type Command, Option } from "commander";
import type { ResultFlags, ShowFlags } from "../actions/flags.js";
import type { ResumeFlags } from "../actions/resume.js";
import type { SynthesizeFlags } from "../actions/synthesize.js";
import type { VerdictFlags } from "../actions/verdict.js";
import type { WaitFlags } from "../actions/wait.js";
import { DETACH_HELP } from "./consult.js";
import {
  examples,
  ID_HELP,
  JSON_HELP,
  repeatable,
  secondsOrZero,
  wholeNumber,
  withLimitOptions,
  withPublishOptions,
  withResultOptions,
} from "./options.js";

function onRun(program: Command, name: string, description: string): Command {
  return program.command(name).description(description).argument("<id>", ID_HELP);
}

export function declareWait(program: Command): void {
  withPublishOptions(withResultOptions(onRun(program, "wait", "show a run's progress, and then its result")))
    .option("--timeout <s>", "stop waiting after this long, with exit code 4; the run goes on", secondsOrZero)
    .addHelpText("after", examples("wait last", "wait last --timeout 100 --json"))
    .action(async (id: string, flags: WaitFlags) => (await import("../actions/wait.js")).wait(id, flags));
}

export function declareCancel(program: Command): void {
  onRun(program, "cancel", "stop a run, keeping the answers that it has")
    .option("--json", "print the audit record")
    .addHelpText("after", examples("cancel last"))
    .action(async (id: string, flags: ResultFlags) => (await import("../actions/wait.js")).cancel(id, flags));
}

export function declareResume(program: Command): void {
  const command = withResultOptions(
    withLimitOptions(onRun(program, "resume", "finish a run by making only the calls that it lacks"), {
      request: false,
      timeoutS: "at least what the run had",
    }),
  );
  withPublishOptions(command)
    .option("--detach", DETACH_HELP)
    .addHelpText("after", examples("resume last", "resume last --timeout 400"))
    .action(async (id: string, flags: ResumeFlags) => (await import("../actions/resume.js")).resume(id, flags));
}

export function declareSynthesize(program: Command): void {
  const command = onRun(program, "synthesize", "add a chair's synthesis to a finished run, with one call");
  command.requiredOption("--chair <seat>", "the seat that writes it, as NAME or NAME:MODEL");
  withResultOptions(withLimitOptions(command, { request: false }))
    .option("--detach", DETACH_HELP)
    .addHelpText("after", examples("synthesize last --chair claude"))
    .action(async (id: string, flags: SynthesizeFlags) =>
      (await import("../actions/synthesize.js")).synthesize(id, flags),
    );
}

/** The page always holds the whole run, so these would promise a selection that it does not make. */
const NOT_WITH_HTML = ["seat", "round", "prompts"];

export function declareShow(program: Command): void {
  const command = onRun(program, "show", "show a run's digest, answers or prompts")
    .option("--full", "every answer of every round, whole")
    .option("--seat <id>", "only this seat's answers or prompts")
    .option("--round <n>", "only this round's", wholeNumber)
    .option("--prompts", "the prompts as they were sent")
    .addOption(new Option("--html", "the inspector's view, as one file to share").conflicts(NOT_WITH_HTML))
    .addOption(
      new Option("-o, --output <file>", "write that file here").implies({ html: true }).conflicts(NOT_WITH_HTML),
    );
  withPublishOptions(command, ["full", "html", "output", ...NOT_WITH_HTML])
    .option("--json", JSON_HELP)
    .addHelpText(
      "after",
      examples("show last", "show last --seat codex", "show last --prompts --round 2", "show last --html > run.html"),
    )
    .action(async (id: string, flags: ShowFlags) => (await import("../actions/show.js")).show(id, flags));
}

export function declareVerdict(program: Command): void {
  onRun(program, "verdict", "record what you decided, beside your sealed baseline")
    .argument("[decision]", 'your decision, or "-" to read it from stdin')
    .option("--answer <text>", "the right answer, if you know it")
    .option("--sided-with <seat>", "a seat that you agreed with (repeatable)", repeatable)
    .option("--json", "print the audit record")
    .addHelpText(
      "after",
      examples('verdict last "Ship it after fixing the lock." --sided-with codex', "verdict last --answer SQLite"),
    )
    .action(async (id: string, text: string | undefined, flags: VerdictFlags) =>
      (await import("../actions/verdict.js")).verdict(id, text, flags),
    );
}
