// What to say about a command line that could not be parsed.
import type { Command, CommanderError } from "commander";

/** Options that another command has, with what does their job in this one. */
const COUNTERPARTS: Record<string, string> = {
  "--model": "--seat",
  "--backend": "--seat",
  "--seat": "--backend",
  "--file": "--path",
  "-f": "--path",
  "--policy": "--sandbox",
  "--sandbox": "--policy",
  "--cwd": "--workspace",
  "--workspace": "--cwd",
  "--fail-on": "--expect",
  "--expect": "--fail-on",
};

/** The command that the arguments name, and the words that call it, such as "superbrain thread start". */
function findCommand(command: Command, [word, ...rest]: string[], path = command.name()): [Command, string] {
  const named = command.commands.find((child) => child.name() === word);
  return named ? findCommand(named, rest, `${path} ${word}`) : [command, path];
}

function offerCounterpart(command: Command, args: string[]): string[] {
  const findOption = (flag: string) => command.options.find(({ long, short }) => flag === long || flag === short);
  return [...new Set(args.map((arg) => arg.replace(/=.*/s, "")))].flatMap((flag) => {
    const option = flag.startsWith("-") && !findOption(flag) && findOption(COUNTERPARTS[flag] ?? "");
    return option ? `In place of ${flag}, use ${option.flags}.` : [];
  });
}

function describeArguments(command: Command, path: string): string[] {
  return [
    `Usage: ${path} ${command.usage()}`,
    ...command.registeredArguments.map((argument) => `  ${argument.name()}: ${argument.description}`),
  ];
}

export function explainMistake(
  error: CommanderError,
  program: Command,
  args: string[],
): { message: string; hint: string } {
  const [command, path] = findCommand(program, args);
  const advice: string[] = [];
  if (error.code === "commander.unknownOption") advice.push(...offerCounterpart(command, args));
  if (error.code === "commander.unknownCommand" && command === program && /[\s?？]/.test(args[0] ?? ""))
    advice.push('To ask a question: superbrain consult "your question"');
  if (error.code === "commander.excessArguments") advice.push("Put a question or any text with spaces in quotes.");
  if (error.code === "commander.excessArguments" || error.code === "commander.missingArgument")
    advice.push(...describeArguments(command, path));
  const message =
    error.code === "commander.help"
      ? "A command is missing."
      : error.message.replace(/^error: /, "").replace("\n", " ");
  return { message, hint: [...advice, `See: ${path} --help`].join("\n") };
}
