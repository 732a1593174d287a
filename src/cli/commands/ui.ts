import { type Command, InvalidArgumentError } from "commander";
import type { UiFlags } from "../actions/ui.js";
import { examples } from "./options.js";

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a port from 0 to 65535.");
  return Number(text);
}

export function declareUi(program: Command): void {
  program
    .command("ui")
    .description("watch and read runs in your browser")
    .option("--open", "open the page in your browser")
    .option("--demo", "show scripted runs in place of your history; needs no account")
    .option("--port <n>", "listen on this port of 127.0.0.1 (default: a free one)", portNumber)
    .option("--json", "print the address as one JSON document")
    .addHelpText("after", examples("ui --open", "ui --demo --open", "ui --port 8765"))
    .action(async (flags: UiFlags) => (await import("../actions/ui.js")).ui(flags));
}
