import { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { execa } from "execa";
import { readClock } from "../base/clock.js";
import { readErrno } from "../base/errors.js";
import type { Exit, Launch } from "./launch.js";
import { endTree, TREE_VARIABLE } from "./tree.js";
import { guard } from "./watchdog.js";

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

type Spawned = Omit<Child, "stop">;

/** No machine hands out all its process ids this quickly. */
const YOUNG_MS = 2000;
const markPrefix = `${process.pid}-${Date.now().toString(36)}`;
let started = 0;

/** Only the code is kept: an error's message may quote the arguments, and so the prompt. */
function toFailedStart(error: unknown): Exit {
  return { code: null, signal: null, spawnError: readErrno(error) ?? "EINVAL" };
}

/**
 * A group of its own can be ended whole. On Windows a detached program has no console, so each program that it starts
 * opens a window. There it gets a hidden console instead, which its descendants share.
 */
export function chooseSpawnOptions(platform: NodeJS.Platform): { detached: boolean; windowsHide: boolean } {
  return { detached: platform !== "win32", windowsHide: true };
}

function spawn({ command, args, cwd, env }: Launch): Spawned {
  // Out of file descriptors, execa throws without handing over Node's process, whose error event would then crash us.
  let lateError: Promise<unknown> | undefined;
  const catchLateError = (message: unknown): void => {
    const created = message instanceof Object && "process" in message ? message.process : undefined;
    if (created instanceof ChildProcess) lateError = new Promise((resolve) => created.on("error", resolve));
  };
  subscribe("child_process", catchLateError);
  try {
    // execa's time limit reaches only the first process and its output limit counts characters, so callers keep both.
    const subprocess = execa(command, args, {
      cwd,
      env,
      extendEnv: false,
      ...chooseSpawnOptions(process.platform),
      buffer: false,
      reject: false,
    });
    const exited = new Promise<Exit>((resolve) => {
      subprocess.on("exit", (code, signal) => resolve({ code, signal }));
      subprocess.on("error", (error) => resolve(toFailedStart(error)));
      // A running program's promise waits for pipes that a descendant may hold, so only a failed start is read from it.
      if (subprocess.pid === undefined) void subprocess.then((result) => resolve(toFailedStart(result)));
    });
    const { pid, stdin, stdout, stderr } = subprocess;
    return { pid, stdin, stdout, stderr, exited };
  } catch (error) {
    return {
      pid: undefined,
      stdin: new PassThrough().resume(),
      stdout: new PassThrough().end(),
      stderr: new PassThrough().end(),
      exited: (lateError ?? Promise.resolve(error)).then(toFailedStart),
    };
  } finally {
    unsubscribe("child_process", catchLateError);
  }
}

/** Starts a program whose whole tree ends with `stop`, or soon after we die. Never throws. */
export function startChild(launch: Launch): Child {
  const mark = `${markPrefix}-${++started}`;
  const startedAt = readClock();
  // If we die before the process id is known, the watchdog finds the tree by its mark.
  const releaseMark = guard({ tree: { mark } });
  const spawned = spawn({ ...launch, env: { ...launch.env, PWD: launch.cwd, [TREE_VARIABLE]: mark } });
  const tree = { pid: spawned.pid, mark };
  const release = guard({ tree }, { canWait: true });
  releaseMark();
  const streams = [spawned.stdin, spawned.stdout, spawned.stderr];
  for (const stream of streams) stream.on("error", () => {});
  let stopping: Promise<void> | undefined;
  const stop = async (): Promise<void> => {
    await endTree(tree, { young: readClock() - startedAt < YOUNG_MS }).catch(() => {});
    for (const stream of streams) stream.destroy();
    release();
  };
  return { ...spawned, stop: () => (stopping ??= stop()) };
}
