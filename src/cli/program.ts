import { Command } from "commander";
import { VERSION } from "../base/version.js";
import { declareAgent } from "./commands/agent.js";
import { declareBatch } from "./commands/batch.js";
import { declareCompletion } from "./commands/completion.js";
import { declareConsult, declareDemo, declareFollowUp } from "./commands/consult.js";
import { declareHistory, declarePrune, declareStats } from "./commands/history.js";
import { declareMcp } from "./commands/mcp.js";
import { examples } from "./commands/options.js";
import { declareAccept, declareDismiss, declareReview } from "./commands/review.js";
import { declareRoutine } from "./commands/routine.js";
import {
  declareCancel,
  declareResume,
  declareShow,
  declareSynthesize,
  declareVerdict,
  declareWait,
} from "./commands/runs.js";
import { declareDoctor, declareInit, declareSeats, declareTrust } from "./commands/setup.js";
import { declareSkill } from "./commands/skill.js";
import { declareThread } from "./commands/thread.js";
import { declareUi } from "./commands/ui.js";
import { print } from "./print.js";

/** Declarations only: each command loads its code when it runs. */
const GROUPS: Record<string, ((program: Command) => void)[]> = {
  "Ask the table:": [declareReview, declareConsult, declareFollowUp, declareSynthesize, declareBatch, declareDemo],
  "Follow a run:": [declareWait, declareCancel, declareResume],
  "Read the record:": [
    declareShow,
    declareUi,
    declareVerdict,
    declareDismiss,
    declareAccept,
    declareHistory,
    declareStats,
    declarePrune,
  ],
  "Set up:": [declareInit, declareDoctor, declareSeats, declareTrust, declareSkill, declareMcp, declareCompletion],
  "Work with agents:": [declareAgent, declareThread, declareRoutine],
};

/** The commands that are run most often need no other's declaration. */
const STANDALONE = new Map([
  ["consult", declareConsult],
  ["review", declareReview],
  ["thread", declareThread],
]);

/** `name` is the command that is about to run, if it is known. */
export function buildProgram(name = ""): Command {
  const program = new Command("superbrain")
    .description(
      "Have your AI CLIs review a change or answer a question. Each seat of the table works alone, then checks the others, and you see where they agree.",
    )
    .version(VERSION, "-V, --version", "print the version")
    .helpOption("-h, --help", "show help")
    .helpCommand(false)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({ writeOut: print, outputError: () => {} })
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText(
      "after",
      examples("demo", "init", "doctor", "review", 'consult "Which store?" -f design.md', "consult --help"),
    );
  const standalone = STANDALONE.get(name);
  for (const [heading, declarations] of Object.entries(standalone ? { "Commands:": [standalone] } : GROUPS)) {
    program.commandsGroup(heading);
    for (const declare of declarations) declare(program);
  }
  return program;
}
