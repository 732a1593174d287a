// What SuperBrain adds to the seats' own time. Usage: npx tsx bench/overhead.ts [RUNS]
import { interleaved, report } from "./measure.js";
import { answering, BIN, consult, node, write } from "./shell-seats.js";

const RUNS = Number(process.argv[2] ?? 41);
const QUESTION = "Should the job queue use SQLite or Postgres?";
const { config, programs } = answering(
  "instant",
  "SQLite is enough for one writer.\n\nPOSITION: Use SQLite.\nCONFIDENCE: high",
);

const bare = write(
  "bare.cjs",
  `const { spawn } = require("node:child_process");
  const call = (program) => new Promise((resolve) => {
    const child = spawn(program);
    let output = "";
    child.stdout.on("data", (chunk) => { output += chunk; });
    child.on("close", () => resolve(output));
    child.stdin.end(${JSON.stringify(QUESTION)});
  });
  const round = () => Promise.all(${JSON.stringify(programs)}.map(call));
  round().then(round).then(console.log);`,
);

const ms = await interleaved(RUNS, {
  node: () => node("-e", "0"),
  version: () => node(BIN, "--version"),
  help: () => node(BIN, "--help"),
  bare: () => node(bare),
  consult: () => consult(QUESTION, "--config", config),
});
const compare = (title: string, ours: number, theirs: number, limit: number): void =>
  report(title, ours / theirs, limit, `${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms`);

console.log(`Node ${process.version}, medians of ${RUNS} interleaved runs`);
compare("Two rounds of four instant seats, to a bare script", ms.consult, ms.bare, 3.4);
compare("--version, to node -e 0", ms.version, ms.node, 1.6);
compare("--help, to node -e 0", ms.help, ms.node, 1.6);
