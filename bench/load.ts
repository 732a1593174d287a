// Memory under a flood, time as sizes grow, and how long seats outlive a SIGKILL. Usage: npx tsx bench/load.ts
import { spawn, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isAlive } from "../src/process/identity.js";
import { interleaved, report } from "./measure.js";
import { answering, BIN, consult, env, root, table, write } from "./shell-seats.js";

const SENTENCE = "The queue keeps each job in SQLite, and a worker claims it in one transaction (queue.ts:12).\n";
const prose = (characters: number): string => SENTENCE.repeat(Math.ceil(characters / SENTENCE.length));

function measureFlood(): void {
  const peak = write(
    "peak.cjs",
    'process.on("exit", () => require("node:fs").writeSync(2, " peak " + process.resourceUsage().maxRSS));',
  );
  const floods = {
    "one endless line": "tr '\\0' x </dev/zero",
    "short lines": "yes noise",
    "JSON events": `yes '{"type":"noise"}'`,
  };
  for (const [title, flood] of Object.entries(floods)) {
    const { config } = table("flood", () => `${flood} | head -c 50000000`);
    const { stderr } = spawnSync(process.execPath, ["-r", peak, BIN, "consult", "Q", "--config", config], {
      env,
      encoding: "utf8",
    });
    if (stderr.match(/output_limit/g)?.length !== 4) throw new Error(stderr);
    report(
      `Peak MiB with four seats flooding 50 MB each, ${title}`,
      Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024,
      120,
      "resident",
    );
  }
}

async function measureScaling(): Promise<void> {
  const at = (scale: number): (() => void) => {
    const { config } = answering(`scale-${scale}`, `${prose(5000 * scale)}\nPOSITION: Keep it.`);
    const file = write(`queue-${scale}.ts`, prose(30_000 * scale));
    return () => consult("Is this sound?", "-f", file, "--config", config, "--max-request-chars", "400000");
  };
  const { usual, tenfold } = await interleaved(7, { usual: at(1), tenfold: at(10) });
  report(
    "Ten times a 30 KB request and 5 KB answers, in time",
    tenfold / usual,
    10,
    `${tenfold.toFixed(0)} ms against ${usual.toFixed(0)} ms`,
  );
}

async function measureOrphans(): Promise<void> {
  const list = join(root, "pids");
  const { config } = table("stubborn", () => `trap '' TERM\nsleep 60 &\necho $$ $! >>'${list}'\nwait`);
  const pids = (): number[] => (existsSync(list) ? (readFileSync(list, "utf8").match(/\d+/g) ?? []).map(Number) : []);
  const owner = spawn(process.execPath, [BIN, "consult", "Q", "--config", config], { env, stdio: "ignore" });
  while (pids().length < 8 && owner.exitCode === null) await sleep(20);
  if (pids().length < 8) throw new Error("The seats did not start.");
  owner.kill("SIGKILL");
  const start = performance.now();
  while (pids().some(isAlive)) await sleep(10);
  report(
    "Seconds until seats that ignore SIGTERM are gone after our SIGKILL",
    (performance.now() - start) / 1000,
    5,
    "8 processes",
  );
  await sleep(200);
}

measureFlood();
await measureScaling();
await measureOrphans();
