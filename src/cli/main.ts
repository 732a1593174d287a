import { buildProgram } from "./program.js";
import { runCommand } from "./run-command.js";

const args = process.argv.slice(2);
// Our background processes start here too, so that they share the command's bundle and its cache of compiled code.
if (args[0] === "internal-run") void import("./background-run.js").then(({ runDetachedPlan }) => runDetachedPlan());
else if (args[0] === "internal-thread-owner")
  void import("./thread-owner.js").then(({ serveThreads }) => serveThreads());
else void runCommand(buildProgram(args[0]), args);
