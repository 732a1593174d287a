import { Command } from "commander";
import { VERSION } from "../base/version.js";
import { examples } from "./commands/options.js";
import { print } from "./print.js";

/** By their heading in the help. Declarations only: each command loads its code when it runs. */
export type CommandGroups = Record<string, ((program: Command) => void)[]>;

export function buildRootCommand(groups: CommandGroups): Command {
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
  for (const [heading, declarations] of Object.entries(groups)) {
    program.commandsGroup(heading);
    for (const declare of declarations) declare(program);
  }
  return program;
}
