import { readFileSync } from "node:fs";
import { packagePath } from "../base/package.js";
import { VERSION } from "../base/version.js";

/** What needs no parser. The build saves the help as commander prints it, 80 columns wide. */
function readyAnswer(args: string[]): string | undefined {
  if (args.length !== 1) return undefined;
  if (args[0] === "--version") return `${VERSION}\n`;
  return args[0] === "--help" && (process.stdout.columns || 80) >= 80
    ? readFileSync(packagePath("dist", "help.txt"), "utf8")
    : undefined;
}

const args = process.argv.slice(2);
const answer = readyAnswer(args);
if (answer === undefined) void import("./run-command.js").then(({ runCommand }) => runCommand(args));
else process.stdout.on("error", () => {}).write(answer);
