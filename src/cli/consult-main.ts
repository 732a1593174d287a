// `consult` has a bundle of its own, since V8 takes time over every function in a bundle, called or not.
import { declareConsult } from "./commands/consult.js";
import { buildRootCommand } from "./root-command.js";
import { runCommand } from "./run-command.js";

void runCommand(buildRootCommand({ "Commands:": [declareConsult] }), process.argv.slice(2));
