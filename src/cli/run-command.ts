import { CommanderError } from "commander";
import { messageOf, UsageError } from "../base/errors.js";
import { EXIT } from "./exit-codes.js";
import { exit, printJson, tell } from "./print.js";
import { buildProgram } from "./program.js";

interface Complaint {
  code: string;
  message: string;
  hint: string;
}

function complaintAbout(error: unknown, command: string): Complaint {
  if (error instanceof UsageError) return { code: error.code, message: error.message, hint: error.hint };
  if (error instanceof CommanderError) {
    const message =
      error.code === "commander.help"
        ? "A command is missing."
        : error.message.replace(/^error: /, "").replace("\n", " ");
    const quoting =
      error.code === "commander.excessArguments" ? "Put a question or any text with spaces in quotes. " : "";
    return { code: "bad_usage", message, hint: `${quoting}See: superbrain ${command}--help` };
  }
  return {
    code: "internal",
    message: messageOf(error),
    hint: "This is a bug in SuperBrain; SUPERBRAIN_DEBUG=1 shows where. Answers received so far: superbrain show last",
  };
}

/** A seat with a shell could read our arguments in the process list. On Linux and macOS, a title overwrites them. */
function hideBaselineText(args: string[]): void {
  if (args.some((arg) => /^--baseline-text(=|$)/.test(arg))) process.title = "superbrain";
}

/** Runs one command line and exits. An action that does not succeed sets `process.exitCode`, or throws. */
export async function runCommand(args: string[]): Promise<never> {
  hideBaselineText(args);
  const program = buildProgram();
  const fail = (error: unknown): Promise<never> => {
    if (error instanceof CommanderError && error.exitCode === 0) return exit(EXIT.ok);
    const isCommand = program.commands.some((command) => command.name() === args[0]);
    const complaint = complaintAbout(error, isCommand ? `${args[0]} ` : "");
    if (args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).includes("--json"))
      printJson({ error: complaint }, { oneLine: true });
    tell(`error: ${complaint.message}\n${complaint.hint}`);
    if (process.env.SUPERBRAIN_DEBUG && error instanceof Error) tell(error.stack ?? "");
    return exit(complaint.code === "internal" ? EXIT.failed : EXIT.usage);
  };
  process.on("uncaughtException", fail);
  try {
    await program.parseAsync(args.length === 0 ? ["--help"] : args, { from: "user" });
  } catch (error) {
    return fail(error);
  }
  return exit(Number(process.exitCode ?? EXIT.ok));
}
