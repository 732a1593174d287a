import { type Command, CommanderError } from "commander";
import { readErrorMessage, UsageError } from "../base/errors.js";
import { EXIT } from "./exit-codes.js";
import { exit, printJson, tell } from "./print.js";
import { tellProse } from "./prose.js";
import { explainMistake } from "./usage-mistakes.js";

interface Complaint {
  code: string;
  message: string;
  hint: string;
}

function complaintAbout(error: unknown, program: Command, args: string[]): Complaint {
  if (error instanceof UsageError) return { code: error.code, message: error.message, hint: error.hint };
  if (error instanceof CommanderError) return { code: "bad_usage", ...explainMistake(error, program, args) };
  return {
    code: "internal",
    message: readErrorMessage(error),
    hint: "This is a bug in SuperBrain; SUPERBRAIN_DEBUG=1 shows where. Answers received so far: superbrain show last",
  };
}

/** A seat with a shell could read our arguments in the process list. On Linux and macOS, a title overwrites them. */
function hideBaselineText(args: string[]): void {
  if (args.some((arg) => /^--baseline-text(=|$)/.test(arg))) process.title = "superbrain";
}

/** Runs one command line and exits. An action that does not succeed sets `process.exitCode`, or throws. */
export async function runCommand(program: Command, args: string[]): Promise<never> {
  hideBaselineText(args);
  const fail = async (error: unknown): Promise<never> => {
    if (error instanceof CommanderError && error.exitCode === 0) return exit(EXIT.ok);
    const complaint = complaintAbout(error, program, args);
    if (args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).includes("--json"))
      printJson({ error: complaint }, { oneLine: true });
    await tellProse(`error: ${complaint.message}\n${complaint.hint}`);
    if (process.env.SUPERBRAIN_DEBUG && error instanceof Error) tell(error.stack ?? "");
    return exit(complaint.code === "internal" ? EXIT.failed : EXIT.usage);
  };
  process.on("uncaughtException", fail);
  try {
    const asksForHelp = args.length === 0 || args[0] === "help";
    await program.parseAsync(asksForHelp ? [...args.slice(1), "--help"] : args, { from: "user" });
  } catch (error) {
    return fail(error);
  }
  return exit(Number(process.exitCode ?? EXIT.ok));
}
