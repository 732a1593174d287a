// Starts one program, uses up every file descriptor, then starts another and stops the first. Prints what happened.
import { closeSync, openSync } from "node:fs";
import { capture } from "../../src/process/capture.ts";
import { startChild } from "../../src/process/child.ts";
import { within } from "../../src/process/output.ts";

const launch = { command: "/bin/sleep", args: ["60"], cwd: "/", env: {} };
const running = startChild(launch);
Object.defineProperty(process, "platform", { value: process.argv[2] });

const files = [];
try {
  for (;;) files.push(openSync("/dev/null"));
} catch {
  // None is left.
}
const { ending } = await capture(launch, { timeoutMs: 10_000 });
await running.stop();
const exit = await within(2000, running.exited);

for (const file of files) closeSync(file);
console.log(JSON.stringify({ second: ending.spawnError, first: exit?.signal }));
if (!exit) process.kill(running.pid, "SIGKILL");
