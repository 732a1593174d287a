// Gathering and packing must cost in proportion to a change's size.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gatherChange } from "../src/material/change/gather.js";
import { splitIntoParts } from "../src/material/change/parts.js";
import { createMasker } from "../src/privacy/secrets.js";
import { median, report } from "./measure.js";

const RUNS = 3;

function createRepository(folder: string, files: number, lines: number): void {
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=B", "-c", "user.email=b@example.com", ...args], { cwd: folder });
  const writeFiles = (version: number): void => {
    for (let file = 0; file < files; file++) {
      const path = join(folder, `src/area-${file % 50}/module-${file}.ts`);
      const writeLine = (_: unknown, line: number): string =>
        `export const value${line} = compute(${file}, ${line % 50 === 25 ? version : 0});\n`;
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, Array.from({ length: lines }, writeLine).join(""));
    }
  };
  writeFiles(1);
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--quiet", "-m", "Start");
  writeFiles(2);
}

/** Runs in a process of its own, so that the peak memory is this change's alone. */
async function measureHere(cwd: string): Promise<void> {
  const before = process.resourceUsage().maxRSS;
  const start = performance.now();
  const host = { cwd, env: process.env, platform: process.platform };
  const change = await gatherChange({ kind: "working" }, { mask: createMasker({}), forbidden: [] }, host);
  splitIntoParts(change, { partChars: 120_000, maxParts: 1000 });
  console.log(performance.now() - start, (process.resourceUsage().maxRSS - before) / 1024);
}

function compare(title: string, sizes: [files: number, lines: number][]): void {
  const top = mkdtempSync(join(tmpdir(), "bench-diffs-"));
  try {
    const samples = sizes.map(([files, lines], index) => {
      const folder = join(top, String(index));
      createRepository(folder, files, lines);
      return { folder, runs: [] as number[][] };
    });
    for (let run = 0; run < RUNS; run++) {
      for (const { folder, runs } of samples) {
        const args = [...process.execArgv, fileURLToPath(import.meta.url), folder];
        runs.push(execFileSync(process.execPath, args, { encoding: "utf8" }).split(" ").map(Number));
      }
    }
    for (const [column, what, unit] of [
      [0, "time", "ms"],
      [1, "added memory", "MiB"],
    ] as const) {
      const [small = 0, large = 0] = samples.map(({ runs }) => median(runs.map((run) => run[column] ?? Number.NaN)));
      report(`${title}, ${what}`, large / small, 12, `${Math.round(large)} ${unit} to ${Math.round(small)} ${unit}`);
    }
  } finally {
    rmSync(top, { recursive: true, force: true });
  }
}

const [repository] = process.argv.slice(2);
if (repository) await measureHere(repository);
else {
  compare("5,000 files to 500", [
    [500, 100],
    [5000, 100],
  ]);
  compare("20 files of 4,000 lines to 20 of 400", [
    [20, 400],
    [20, 4000],
  ]);
}
