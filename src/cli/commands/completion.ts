import { Argument, type Command } from "commander";
import { examples } from "./options.js";

const SHELLS = ["bash", "zsh", "fish"];

const SETUP = `
Examples:
  eval "$(superbrain completion bash)"    # in ~/.bashrc
  source <(superbrain completion zsh)     # in ~/.zshrc, after compinit
  superbrain completion fish | source     # in ~/.config/fish/config.fish`;

export function declareCompletion(program: Command): void {
  program
    .command("completion")
    .description("print a script that makes your shell complete commands")
    .addArgument(new Argument("<shell>", "the shell").choices(SHELLS))
    .addHelpText("after", SETUP)
    .action(async (shell: string) => (await import("../completion/script.js")).printScript(shell));
  // Only the scripts call this.
  program
    .command("complete", { hidden: true })
    .description("print what could follow the words typed so far")
    .argument("[words...]")
    .addHelpText("after", examples("complete -- consult --ta"))
    .action(async (words: string[]) => (await import("../completion/complete.js")).complete(program, words));
}
