// Asks the table, follows its progress, and prints the tally.
//   node examples/consult.mjs claude codex
import { consult } from "superbrain";

const running = consult(
  { question: "Which store suits a desktop notes app?", choices: ["SQLite", "Postgres"] },
  { seats: process.argv.slice(2), signal: AbortSignal.timeout(300_000) },
);

for await (const entry of running) {
  if (entry.type === "call_finished") console.error(`${entry.seat} finished round ${entry.round}`);
}

const { status, tally } = await running;
console.log(status, tally.at(-1)?.counts);
process.exitCode = status === "failed" ? 1 : 0;
