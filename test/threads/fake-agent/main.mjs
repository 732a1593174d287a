// node main.mjs PROTOCOL SCRIPT [ARGS...]: a stand-in for a CLI that holds conversations. mind.mjs says what it does.
const [protocol, , ...args] = process.argv.slice(2);
const { script } = await import("./mind.mjs");

if (args.includes("--version")) console.log(script.version ?? "1.0.0");
else if (args[0] === "debug") process.exitCode = 2;
else if (args[0] === "mcp") console.log(JSON.stringify(script.mcpServers ?? []));
else if (args[1] === "status") console.log('Logged in {"loggedIn": true}');
else if (script.rejects && args.some((arg) => arg.includes(script.rejects))) {
  console.error(`Error: unknown configuration field \`${script.rejects}\``);
  process.exitCode = 1;
} else (await import(`./${protocol}.mjs`)).serve(args);
