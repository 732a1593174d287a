import { type Complete, ShellCompDirective } from "@bomb.sh/tab";
import describeProgram from "@bomb.sh/tab/commander";
import type { Command } from "commander";
import { currentHost, type Host } from "../../base/host.js";
import { printableLine } from "../../base/text.js";
import { print } from "../print.js";
import { listRuns, listSeats, listTables, type Suggestion } from "./values.js";

type ListCandidates = (words: string[], host: Host) => Suggestion[];

/** By an option's long name. */
const OPTION_VALUES: Record<string, ListCandidates> = {
  seat: listSeats,
  chair: listSeats,
  "sided-with": listSeats,
  table: listTables,
  again: listRuns,
  resume: listRuns,
  before: listRuns,
};

const PATH_VALUE = /[<[](file|path|dir|glob)[>\]]/;

function findCommand(command: Command, [name, ...rest]: string[]): Command {
  const child = command.commands.find((candidate) => candidate.name() === name);
  return child ? findCommand(child, rest) : command;
}

/** The library always turns the shell's own completion of file names off. */
function wantsPath(program: Command, words: string[]): boolean {
  const [current = "", previous] = words.toReversed();
  if (current.startsWith("-")) return false;
  const command = findCommand(program, words.slice(0, -1));
  const option = command.options.find(({ long, short }) => previous && [long, short].includes(previous));
  if (option && !option.isBoolean()) return PATH_VALUE.test(option.flags);
  return command.registeredArguments[0]?.name() === "file";
}

/** Prints the candidates for the last of `words`, which is empty after a space. */
export function complete(program: Command, words: string[]): void {
  if (wantsPath(program, words)) {
    print(`:${ShellCompDirective.ShellCompDirectiveDefault}\n`);
    return;
  }
  const offer = (list: ListCandidates) => (add: Complete) => {
    for (const { value, description = "" } of list(words, currentHost())) add(value, printableLine(description));
  };
  // The adapter declares a "complete" of its own, and commander refuses a second command of one name.
  findCommand(program, ["complete"]).name("completing");
  const root = describeProgram(program);
  root.commands.delete("complete");
  for (const { options, arguments: positionals } of root.commands.values()) {
    for (const [name, option] of options) if (OPTION_VALUES[name]) option.handler = offer(OPTION_VALUES[name]);
    const id = positionals.get("id");
    if (id) id.handler = offer(listRuns);
  }
  root.parse([...words]);
}
