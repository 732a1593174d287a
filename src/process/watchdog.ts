import { spawn } from "node:child_process";
import { Socket } from "node:net";
import { parse } from "node:path";
import type { Writable } from "node:stream";
import type { Environment } from "../base/host.js";
import { formatJsonLine } from "../base/json-lines.js";
import { packagePath } from "../base/package.js";
import type { Tree } from "./tree.js";

/** A turn in a server that is not our child, so that it has to be asked to stop. */
interface RemoteTurn {
  launch: { command: string; args: readonly string[]; cwd: string; env: Environment };
  thread: { name: string; threadId: string };
}

/** Something that must be put right if this process dies without doing so itself. */
export type Leftover = { tree: Tree } | { folder: string } | { run: string } | { superAgentsTurn: RemoteTurn };

// Each line replaces the one before, and an empty one means that nothing is held. A shell costs next to nothing
// while it waits; Node starts only if the pipe closes with work to do.
const WAIT_FOR_OUR_DEATH = 'while read -r line; do held=$line; done; [ -z "$held" ] || printf "%s\\n" "$held" | "$@"';

export function buildWatchdogCommand(platform: NodeJS.Platform): [string, string[]] {
  const reaper = packagePath("dist", "reaper.js");
  return platform === "win32"
    ? [process.execPath, [reaper]]
    : ["/bin/sh", ["-c", WAIT_FOR_OUR_DEATH, "superbrain-watchdog", process.execPath, reaper]];
}

const held = new Set<Leftover>();
let pipe: Writable | undefined;

/** No signal handler sees SIGKILL, but the kernel closes our end of this pipe however we die. */
function startWatchdog(): Writable | undefined {
  try {
    const watchdog = spawn(...buildWatchdogCommand(process.platform), {
      cwd: parse(process.execPath).root,
      env: { SystemRoot: process.env.SystemRoot },
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
      windowsHide: true,
    });
    const forget = (): void => {
      pipe = undefined;
    };
    watchdog.on("error", forget).on("exit", forget).unref();
    watchdog.stdin.on("error", forget);
    if (watchdog.stdin instanceof Socket) watchdog.stdin.unref();
    return watchdog.stdin;
  } catch {
    // Out of processes or descriptors; the next change tries again.
    return undefined;
  }
}

let pendingReport: NodeJS.Immediate | undefined;

function report(): void {
  clearImmediate(pendingReport);
  pendingReport = undefined;
  pipe ??= startWatchdog();
  pipe?.write(held.size === 0 ? "\n" : formatJsonLine([...held]));
}

/**
 * Has the watchdog clean `leftover` up if we die before calling the function that this returns. What `canWait` is told
 * to it with the next report, in this turn of the event loop.
 */
export function guard(leftover: Leftover, { canWait = false } = {}): () => void {
  held.add(leftover);
  if (canWait) pendingReport ??= setImmediate(report);
  else report();
  return () => {
    if (!held.delete(leftover)) return;
    // Releases come in bursts, and each report wakes the watchdog. The last cannot wait, since we may be about to exit.
    if (held.size === 0) report();
    else pendingReport ??= setImmediate(report);
  };
}
