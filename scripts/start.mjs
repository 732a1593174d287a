import "./setup.mjs";

// npm starts scripts in the checkout, but the user's relative paths mean the folder where they typed the command.
process.chdir(process.env.INIT_CWD ?? ".");
await import("../bin/superbrain.js");
