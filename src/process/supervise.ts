import type { ChildProcess } from "node:child_process";
import { errnoOf } from "../base/errors.js";
import type { Environment } from "../base/host.js";
import { endTree, TREE_VARIABLE } from "./tree.js";
import { guard } from "./watchdog.js";

export interface Launch {
  command: string;
  args: readonly string[];
  cwd: string;
  /** The whole environment; nothing of ours is added. */
  env: Environment;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Set when the program never started: ENOENT, EACCES, E2BIG and the like. */
  spawnError?: string;
}

export interface Supervised {
  /** The first process alone; a descendant may live on and hold the pipes. Never rejects. */
  readonly exited: Promise<Exit>;
  /** Ends the whole tree. Call it after a normal exit too. Safe to call twice; never rejects. */
  stop(): Promise<void>;
}

interface SpawnOptions {
  cwd: string;
  env: Environment;
  detached: true;
  windowsHide: true;
}

/** No machine hands out all its process ids this quickly. */
const YOUNG_MS = 2000;
const markPrefix = `${process.pid}-${Date.now().toString(36)}`;
let started = 0;

/** Only the code is kept: an error's message may quote the arguments, and so the prompt. */
export function failureToStart(error: unknown): Exit {
  return { code: null, signal: null, spawnError: errnoOf(error) ?? "EINVAL" };
}

/** Has `spawn` start a program whose whole tree ends with `stop`, or soon after we die. Throws what `spawn` throws. */
export function supervise<Subprocess extends Pick<ChildProcess, "pid" | "on" | "stdin" | "stdout" | "stderr">>(
  { cwd, env }: Launch,
  spawn: (options: SpawnOptions) => Subprocess,
): Supervised & { subprocess: Subprocess } {
  const mark = `${markPrefix}-${++started}`;
  const startedAt = performance.now();
  const releaseMark = guard({ tree: { mark } });
  try {
    // A group of its own can be ended whole. On Windows it keeps the tree together for the watchdog's taskkill.
    const subprocess = spawn({
      cwd,
      env: { ...env, PWD: cwd, [TREE_VARIABLE]: mark },
      detached: true,
      windowsHide: true,
    });
    const exited = new Promise<Exit>((resolve) => {
      subprocess.on("exit", (code, signal) => resolve({ code, signal }));
      subprocess.on("error", (error) => resolve(failureToStart(error)));
    });
    const streams = [subprocess.stdin, subprocess.stdout, subprocess.stderr];
    for (const stream of streams) stream?.on("error", () => {});
    const tree = { pid: subprocess.pid, mark };
    const release = guard({ tree });
    let stopping: Promise<void> | undefined;
    const stop = async (): Promise<void> => {
      await endTree(tree, { young: performance.now() - startedAt < YOUNG_MS }).catch(() => {});
      for (const stream of streams) stream?.destroy();
      release();
    };
    return { subprocess, exited, stop: () => (stopping ??= stop()) };
  } finally {
    releaseMark();
  }
}
