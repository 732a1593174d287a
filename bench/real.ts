// What SuperBrain costs on the vendors' real CLIs, against the loopback model service.
// Usage: npm run bench:real [-- RUNS]
import { readFileSync } from "node:fs";
import { consult, DEFAULT_SEATS, outcomes, QUESTION } from "../test/real/consult.js";
import { openSandbox, type Sandbox } from "../test/real/sandbox.js";

const RUNS = Number(process.argv[2] ?? 7);
const MODEL_TIME_MS = 2000;
/** Of a usual size, so that the pause includes the masking and redaction of real answers. */
const ANSWER = `${"One file is easy to back up, and a wiki has few writers. ".repeat(40)}\nPOSITION: Use SQLite.`;

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

function withoutEarlyStart(preset: string): object {
  const seat = JSON.parse(readFileSync(new URL(`../seats/${preset}.json`, import.meta.url), "utf8"));
  return { ...seat, early_start: undefined };
}

async function completeConsultation(box: Sandbox, seats: readonly (string | object)[], ...args: string[]) {
  box.service.requests.length = 0;
  const audit = await consult(box, seats, ...args);
  if (audit.status !== "complete") throw new Error(`A seat failed: ${JSON.stringify(outcomes(audit))}`);
  return [...box.service.requests];
}

/** From round 1's last answer to round 2's last request. */
async function pause(box: Sandbox, seats: (string | object)[]): Promise<number> {
  const requests = await completeConsultation(box, seats);
  const answers = requests.slice(0, seats.length).map(({ answeredAt }) => answeredAt ?? Number.NaN);
  return Math.max(...requests.map(({ arrivedAt }) => arrivedAt)) - Math.max(...answers);
}

async function measurePause(box: Sandbox): Promise<void> {
  box.service.respond = () => ({ text: ANSWER, delayMs: MODEL_TIME_MS });
  const seats = ["claude", "codex"];
  const early: number[] = [];
  const cold: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    early.push(await pause(box, seats));
    cold.push(await pause(box, seats.map(withoutEarlyStart)));
  }
  console.log(`Pause between rounds, claude and codex, median of ${RUNS} interleaved runs`);
  console.log(`  started early ${median(early).toFixed(0)} ms, started cold ${median(cold).toFixed(0)} ms`);
  console.log(`  ratio ${(median(early) / median(cold)).toFixed(2)} (target: at most 0.5)`);
}

async function measureRequests(box: Sandbox): Promise<void> {
  box.service.respond = () => "SQLite.";
  const report = (title: string): void => {
    const sizes = DEFAULT_SEATS.map((seat) => box.requestsFrom(seat)[0]?.bytes ?? Number.NaN);
    const each = DEFAULT_SEATS.map((seat, index) => `${seat} ${sizes[index]}`).join(", ");
    console.log(`  ${title}: ${sizes.reduce((sum, size) => sum + size)} (${each})`);
  };
  console.log("Bytes in the first requests (target: under 8000)");
  await completeConsultation(box, DEFAULT_SEATS, "--rounds", "1");
  report("presets");
  box.service.requests.length = 0;
  await box.run("claude", ["-p", QUESTION]);
  await box.run("codex", ["exec", "--skip-git-repo-check", QUESTION]);
  await box.run("kimi", ["-p", QUESTION]);
  report("obvious arguments");
}

async function measureRejectedKey(box: Sandbox): Promise<void> {
  box.service.respond = () => ({ status: 401, message: "Invalid API key" });
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    const audit = await consult(box, DEFAULT_SEATS);
    times.push(performance.now() - start);
    if (audit.seats.some(({ rounds }) => rounds[0]?.error?.code !== "not_logged_in")) {
      throw new Error(`Not every seat was not_logged_in: ${JSON.stringify(outcomes(audit))}`);
    }
  }
  console.log("Whole command, with the keys of claude, codex and kimi rejected (target: under 15 s)");
  console.log(`  median ${(median(times) / 1000).toFixed(1)} s, slowest ${(Math.max(...times) / 1000).toFixed(1)} s`);
}

const box = await openSandbox();
try {
  // First, so that each CLI has set up its home folder before anything is timed.
  await measureRequests(box);
  await measurePause(box);
  await measureRejectedKey(box);
} finally {
  await box.close();
}
