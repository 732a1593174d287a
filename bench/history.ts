// Whether 10,000 stored runs slow anything down, against 100. Usage: npx tsx bench/history.ts [TURNS]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { storeRun } from "../test/support/stored-runs.js";
import { interleaved, median, report } from "./measure.js";
import { answering, BIN, env, outputOf, root, table, write } from "./shell-seats.js";

const TURNS = Number(process.argv[2] ?? 21);
const SIZES = { few: 100, many: 10_000 };
type Size = keyof typeof SIZES;

let seed = 1;
/** A number below `limit`, with small ones the commonest, as words are. */
function skewed(limit: number): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return Math.floor(limit ** (seed / 2_147_483_647)) - 1;
}

function prose(words: number, chinese: boolean): string {
  const word = (): string =>
    chinese ? String.fromCodePoint(0x4e00 + skewed(3000)) : `w${skewed(20_000).toString(36)}x `;
  return Array.from({ length: words }, word).join("");
}

/** Four seats and two rounds of 150 words each. One run in ten is in Chinese, one in two judged, one in fifty killed. */
function fill(size: Size): void {
  for (let index = 0; index < SIZES[size]; index++) {
    const chinese = index % 10 === 0;
    const calls = (): object[] => [1, 2].map(() => ({ text: prose(150, chinese), answer: String(skewed(4)) }));
    storeRun(join(root, size), {
      question: `${chinese ? "数据库" : "Which queue"} ${prose(20, chinese)}${index === 1 ? " needle" : ""}`,
      seats: { seat0: calls(), seat1: calls(), seat2: calls(), seat3: calls() },
      ...(index % 50 === 5 ? { unfinished: true } : index % 2 === 0 && { verdict: { answer: "0" } }),
    });
  }
}

function superbrain(size: Size, expected: RegExp, ...args: string[]): void {
  const options = { env: { ...env, SUPERBRAIN_HOME: join(root, size) }, stdio: "pipe", encoding: "utf8" } as const;
  const output = execFileSync(process.execPath, [BIN, ...args], options);
  if (!expected.test(output)) throw new Error(`superbrain ${args.join(" ")} printed: ${output}`);
}

function show(title: string, limit: number, ms: Record<Size, number>): void {
  report(title, ms.many / ms.few, limit, `${ms.many.toFixed(0)} ms against ${ms.few.toFixed(0)} ms`);
}

async function compare(title: string, limit: number, action: (size: Size) => unknown): Promise<void> {
  show(title, limit, await interleaved(TURNS, { few: () => action("few"), many: () => action("many") }));
}

async function fetched(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave ${response.status}`);
  return response;
}

/** From a new server's first request to the newest run's first event: what the page fetches, without a browser. */
async function firstLoadMs(size: Size): Promise<number> {
  const server = spawn(process.execPath, [BIN, "ui", "--json"], { env: { ...env, SUPERBRAIN_HOME: join(root, size) } });
  try {
    const [line] = await once(createInterface(server.stdout), "line");
    const { url } = z.object({ url: z.string() }).parse(JSON.parse(line));
    const start = performance.now();
    for (const path of ["", "page.css", "page.js"]) await (await fetched(url + path)).text();
    const list = await (await fetched(`${url}api/runs?limit=50`)).json();
    const [newest] = z.object({ runs: z.array(z.object({ id: z.string() })) }).parse(list).runs;
    const events = (await fetched(`${url}api/runs/${newest?.id}/events`)).body?.getReader();
    await events?.read();
    const ms = performance.now() - start;
    await events?.cancel();
    return ms;
  } finally {
    server.kill();
    await once(server, "exit");
  }
}

fill("few");
fill("many");
// The index trusts the runs folder's time stamp once that is two seconds old.
await sleep(2100);
superbrain("few", /complete/, "history");
const began = performance.now();
superbrain("many", /complete/, "history");
const megabytes = statSync(join(root, "many", "index.sqlite")).size / 1e6;
console.log(
  `Building the index of 10,000 runs: ${((performance.now() - began) / 1000).toFixed(1)} s, ${megabytes.toFixed(0)} MB`,
);

console.log("Time at 10,000 runs over time at 100:");
await compare("history", 2, (size) => superbrain(size, /complete/, "history"));
await compare("search, a word in most runs", 2, (size) => superbrain(size, /queue/, "history", "queue"));
await compare("search, a word in one old run", 2, (size) => superbrain(size, /queue/, "history", "needle"));
await compare("search, Chinese", 2, (size) => superbrain(size, /数据库/, "history", "数据库"));
await compare("history, just after a new run", 2, (size) => {
  storeRun(join(root, size), { question: "Brand new" });
  superbrain(size, /Brand new/, "history");
});

const loads: Record<Size, number[]> = { few: [], many: [] };
for (let turn = 0; turn < TURNS; turn++) {
  await sleep(turn === 0 ? 2100 : 0);
  for (const size of ["few", "many"] as const) loads[size].push(await firstLoadMs(size));
}
show("the page's first load", 2, { few: median(loads.few), many: median(loads.many) });

const agreeing = answering("agreeing", "ANSWER: 0").config;
await compare("consult", 1.1, (size) => superbrain(size, /complete/, "consult", "Which?", "--config", agreeing));
// Each seat answers with its own process id, so they all differ.
const split = table(
  "split",
  (format) => `cat >/dev/null\nsed "s/PID/$$/" '${write(`${format}.split`, outputOf(format, "ANSWER: PID"))}'`,
);
await compare("consult that ends in a tie", 2, (size) =>
  superbrain(size, /"weights"/, "consult", "Which?", "--json", "--short-answer", "--config", split.config),
);
