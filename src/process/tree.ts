import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { readClock } from "../base/clock.js";
import { isAlive, readProcessStat, startedWith } from "./identity.js";

/** Set in every child's environment, so that a descendant that left the group and lost its parent is still found. */
export const TREE_VARIABLE = "SUPERBRAIN_PROCESS";

const POLITE_WAIT_MS = 3000;
const KILL_WAIT_MS = 1000;
const TOOL_LIMIT_MS = 3000;
const MAX_NEWER_PIDS = 500;

export interface Tree {
  /** The first process, which leads a group of its own. Unknown if we died while starting it. */
  pid?: number | undefined;
  /** The value of TREE_VARIABLE. */
  mark: string;
}

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** Reading all of /proc is the slow part of ending a call, so a young tree is sought among the ids handed out since. */
function listCandidatePids(since: number | undefined): number[] {
  const newer = since === undefined ? -1 : Number(readOrEmpty("/proc/loadavg").split(" ").at(-1)) - since;
  if (since === undefined || !(newer >= 0 && newer < MAX_NEWER_PIDS))
    return readdirSync("/proc").map(Number).filter(Number.isInteger);
  return Array.from({ length: newer + 1 }, (_, index) => since + index).filter((pid) => existsSync(`/proc/${pid}`));
}

function readLinuxRows(since: number | undefined): ProcessRow[] {
  return listCandidatePids(since).flatMap((pid) => {
    const stat = readProcessStat(pid);
    return stat && !stat.zombie ? [{ pid, ...stat }] : [];
  });
}

export function parsePsRows(output: string): ProcessRow[] {
  return [...output.matchAll(/^\s*(\d+)\s+(\d+)\s+(\d+)\s+([^Z\s])/gm)].map(([, pid, parent, group]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
  }));
}

/** The rows that are `isRoot`, and everything descended from them. */
export function addDescendants(rows: ProcessRow[], isRoot: (row: ProcessRow) => boolean): number[] {
  const members = new Set(rows.filter(isRoot).map((row) => row.pid));
  for (const member of members) {
    for (const row of rows) if (row.parent === member) members.add(row.pid);
  }
  return [...members];
}

/** Empty if the tool fails. Node's own API keeps this path free of packages, which an upgrade may have removed. */
function runSystemTool(command: string, args: string[]): Promise<string> {
  return new Promise<string>((resolve) => {
    const options = { timeout: TOOL_LIMIT_MS, maxBuffer: Number.POSITIVE_INFINITY, windowsHide: true };
    execFile(command, args, options, (_error, stdout) => resolve(stdout));
  }).catch(() => "");
}

async function findMembers({ pid, mark }: Tree, young: boolean): Promise<number[]> {
  if (process.platform === "linux" && readProcessStat(process.pid)) {
    const isMarked = (row: ProcessRow): boolean => startedWith(row.pid, `${TREE_VARIABLE}=${mark}`);
    return addDescendants(readLinuxRows(young ? pid : undefined), (row) => row.group === pid || isMarked(row));
  }
  if (pid === undefined || !isAlive(-pid)) return [];
  const rows = parsePsRows(await runSystemTool("/bin/ps", ["-A", "-o", "pid=,ppid=,pgid=,stat="]));
  // In a sandbox or out of file descriptors nothing can be listed, but the group can still be signalled.
  return rows.length > 0 ? addDescendants(rows, (row) => row.group === pid) : [-pid];
}

function signal(pids: number[], name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch {
      // It has ended by itself.
    }
  }
}

async function waitUntilGone(pids: number[], limitMs: number): Promise<void> {
  const deadline = readClock() + limitMs;
  for (let pause = 2; pids.some(isAlive) && readClock() < deadline; pause = Math.min(pause * 2, 50)) await sleep(pause);
}

export function buildWindowsKillCommand(pid: number, systemRoot = "C:\\Windows"): [string, string[]] {
  return [`${systemRoot}\\System32\\taskkill.exe`, ["/PID", String(pid), "/T", "/F"]];
}

/**
 * SIGTERM to everything in the tree, and SIGKILL three seconds later to what is left.
 * `young` says that the tree began moments ago, so only newer process ids need reading.
 */
export async function endTree(tree: Tree, { young = false, politeMs = POLITE_WAIT_MS } = {}): Promise<void> {
  if (process.platform === "win32") {
    if (tree.pid === undefined || !isAlive(tree.pid)) return;
    await runSystemTool(...buildWindowsKillCommand(tree.pid, process.env.SystemRoot));
    return;
  }
  let members = await findMembers(tree, young);
  if (members.length === 0) return;
  signal(members, "SIGTERM");
  await waitUntilGone(members, politeMs);
  // A process may fork while it is being ended, so look again until nothing is found.
  for (let pass = 0; pass < 3; pass++) {
    members = [...new Set([...members.filter(isAlive), ...(await findMembers(tree, young))])];
    if (members.length === 0) return;
    signal(tree.pid === undefined ? members : [-tree.pid, ...members], "SIGKILL");
    await waitUntilGone(members, KILL_WAIT_MS);
  }
}
