import { VERSION } from "../contracts/version.js";

const args = process.argv.slice(2);
if (args.length === 1 && args[0] === "--version") process.stdout.on("error", () => {}).write(`${VERSION}\n`);
else void import("./run-command.js").then(({ runCommand }) => runCommand(args));
