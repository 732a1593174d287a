import { type Command, Option } from "commander";
import { examples, JSON_HELP } from "./options.js";

export const THREAD_HELP = "a thread's name, its id or a prefix of that, a seat's id, or \"last\"";

export function choice(flags: string, description: string, choices: string[]): Option {
  return new Option(flags, description).choices(choices);
}

/** Each of `lines` is an example's arguments. */
export function subcommand(parent: Command, name: string, description: string, ...lines: string[]): Command {
  return parent
    .command(name)
    .description(description)
    .option("--json", JSON_HELP)
    .addHelpText("after", examples(...lines.map((line) => `${parent.name()} ${name} ${line}`.trim())));
}

export function onThread(thread: Command, name: string, description: string, ...lines: string[]): Command {
  return subcommand(thread, name, description, ...lines).argument("<thread>", THREAD_HELP);
}
