import { PassThrough, type Readable, type Writable } from "node:stream";
import { execa } from "execa";
import { errnoOf } from "../contracts/errors.js";
import type { Environment } from "../contracts/host.js";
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

export interface Child {
  readonly pid: number | undefined;
  /** Open until ended. Writing to a child that has gone is harmless. */
  readonly stdin: Writable;
  /** Start reading both in the same tick: what nobody reads is discarded. */
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** The first process alone; a descendant may live on and hold the pipes. Never rejects. */
  readonly exited: Promise<Exit>;
  /** Ends the whole tree. Call it after a normal exit too. Safe to call twice; never rejects. */
  stop(): Promise<void>;
}

/** No machine hands out all its process ids this quickly. */
const YOUNG_MS = 2000;
const markPrefix = `${process.pid}-${Date.now().toString(36)}`;
let started = 0;

function neverStarted(error: unknown): Child {
  const exit = { code: null, signal: null, spawnError: errnoOf(error) ?? "EINVAL" };
  const [stdin, stdout, stderr] = [new PassThrough().resume(), new PassThrough().end(), new PassThrough().end()];
  return { pid: undefined, stdin, stdout, stderr, exited: Promise.resolve(exit), stop: async () => {} };
}

function spawnInGroup({ command, args, cwd, env }: Launch, mark: string): Omit<Child, "stop"> {
  const subprocess = execa(command, args, {
    cwd,
    env: { ...env, PWD: cwd, [TREE_VARIABLE]: mark },
    extendEnv: false,
    // A group of its own can be ended whole. On Windows it keeps the tree together for the watchdog's taskkill.
    detached: true,
    buffer: false,
    reject: false,
  });
  // execa's promise waits for the pipes, and its messages quote the arguments, which may hold the prompt.
  const exited = new Promise<Exit>((resolve) => {
    subprocess.once("exit", (code, signal) => resolve({ code, signal }));
    const unstarted = (result: unknown): void =>
      resolve({ code: null, signal: null, spawnError: errnoOf(result) ?? "EINVAL" });
    subprocess.then(unstarted, unstarted);
  });
  const { pid, stdin, stdout, stderr } = subprocess;
  stdin.on("error", () => {});
  return { pid, stdin, stdout, stderr, exited };
}

/** Starts a program whose whole tree ends with `stop`, or soon after we die. Never throws. */
export function startChild(launch: Launch): Child {
  const mark = `${markPrefix}-${++started}`;
  const startedAt = performance.now();
  const releaseMark = guard({ tree: { mark } });
  try {
    const child = spawnInGroup(launch, mark);
    const tree = { pid: child.pid, mark };
    const release = guard({ tree });
    let stopping: Promise<void> | undefined;
    const stop = async (): Promise<void> => {
      await endTree(tree, { young: performance.now() - startedAt < YOUNG_MS }).catch(() => {});
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      release();
    };
    return { ...child, stop: () => (stopping ??= stop()) };
  } catch (error) {
    return neverStarted(error);
  } finally {
    releaseMark();
  }
}
