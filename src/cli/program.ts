import type { Command } from "commander";
import { declareAgent } from "./commands/agent.js";
import { declareBatch } from "./commands/batch.js";
import { declareCompletion } from "./commands/completion.js";
import { declareConsult, declareDemo, declareFollowUp } from "./commands/consult.js";
import { declareHistory, declarePrune, declareStats } from "./commands/history.js";
import { declareMcp } from "./commands/mcp.js";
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
import { buildRootCommand, type CommandGroups } from "./root-command.js";

const GROUPS: CommandGroups = {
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
  ["review", declareReview],
  ["thread", declareThread],
]);

/** `name` is the command that is about to run, if it is known. */
export function buildProgram(name = ""): Command {
  const standalone = STANDALONE.get(name);
  return buildRootCommand(standalone ? { "Commands:": [standalone] } : GROUPS);
}
