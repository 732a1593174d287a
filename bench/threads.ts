// Twenty threads at once on fake programs that speak the three protocols: is anything lost, and how quick is
// `thread status` beside `history` meanwhile? Usage: npm run -s build && npx tsx bench/threads.ts
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { packagePath } from "../src/base/package.js";
import { readJournal } from "../src/runs/journal-reader.js";
import { runFolder } from "../src/runs/paths.js";
import { listRunIds } from "../src/runs/run-id.js";
import { shutDownThreads, waitForThread } from "../src/threads/client/control.js";
import { readThread, threadStatus } from "../src/threads/client/reading.js";
import { startThread } from "../src/threads/client/start.js";
import { sendToThread } from "../src/threads/client/turns.js";
import { FAKES, installFakes } from "../test/threads/install-fakes.js";
import { interleaved, report } from "./measure.js";

const THREADS = 20;
const PIECES = 2000;
const QUEUED = 2;
const TIMINGS = 21;
const STREAM_LIMIT_MS = 120_000;

const root = mkdtempSync(join(tmpdir(), "bench-threads-"));
const [bin, project] = [join(root, "bin"), join(root, "project")];
for (const folder of [bin, project]) mkdirSync(folder);
installFakes(root, bin);
const env = { HOME: root, PATH: bin, SUPERBRAIN_HOME: join(root, "state") };
const host = { env, cwd: project, platform: process.platform };
const backends = Object.keys(FAKES);
const names = Array.from({ length: THREADS }, (_, index) => `thread-${index}`);

const sum = (numbers: number[]): number => numbers.reduce((total, next) => total + next, 0);

/** How many of the numbered pieces are in their right place. */
function piecesIn(text = ""): number {
  return (text.match(/line \d+/g) ?? []).filter((piece, index) => piece === `line ${index}`).length;
}

const superbrain =
  (...args: string[]) =>
  () =>
    execa(process.execPath, [packagePath("bin", "superbrain.js"), ...args], { env, extendEnv: false });

try {
  const startedAt = performance.now();
  await Promise.all(
    names.map(async (name, index) => {
      await startThread({ name, backend: backends[index % backends.length], prompt: `LINES ${PIECES} go` }, host);
      for (let turn = 0; turn < QUEUED; turn++) await sendToThread(name, `LINES ${PIECES}`, { ifBusy: "queue" }, host);
    }),
  );
  const streamed = (): number => sum(names.map((name) => piecesIn(threadStatus(name, host).turn?.text)));
  while (streamed() < THREADS * PIECES && performance.now() - startedAt < STREAM_LIMIT_MS) await sleep(250);
  const journalled = streamed();
  const running = names.filter((name) => threadStatus(name, host).status === "running").length;
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  console.log(
    `${running} threads running at once; ${journalled} of ${THREADS * PIECES} pieces journalled after ${seconds} s`,
  );
  const { history, ...statuses } = await interleaved(TIMINGS, {
    history: superbrain("history"),
    "thread status NAME": superbrain("thread", "status", "thread-0"),
    "thread status": superbrain("thread", "status"),
  });
  for (const [command, taken] of Object.entries(statuses)) {
    report(`${command} over history`, taken / history, 1.1, `${taken.toFixed(0)} ms and ${history.toFixed(0)} ms`);
  }

  writeFileSync(join(root, "gate-go"), "");
  await Promise.all(names.map((name) => waitForThread(name, {}, host)));
  const turns = names.flatMap((name) => readThread(name, {}, host).turns);
  const whole = turns.filter(({ status, text }) => status === "completed" && piecesIn(text) === PIECES).length;
  const journals = listRunIds(host).map((id) => readJournal(runFolder(host, id)).entries);
  const gaps = sum(journals.map((entries) => entries.filter(({ seq }, index) => seq !== index + 1).length));
  console.log(`${whole} of ${THREADS * (QUEUED + 1)} answers whole; ${gaps} gaps in ${journals.length} journals`);
  if (journalled < THREADS * PIECES || whole < THREADS * (QUEUED + 1) || gaps > 0) process.exitCode = 1;
} finally {
  await shutDownThreads(host);
  rmSync(root, { recursive: true, force: true });
}
