import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { readErrno } from "../base/errors.js";

export interface ProcessStat {
  parent: number;
  group: number;
  session: number;
  /** Tells a process from a later one with the same id. */
  started: string;
  /** Dead, but its parent has not collected it; in a container without init, it never will. */
  zombie: boolean;
}

/** Undefined where there is no /proc, or no such process. */
export function readProcessStat(pid: number): ProcessStat | undefined {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The program's name, in brackets, may itself hold spaces and brackets.
    const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
    return {
      zombie: fields[0] === "Z",
      parent: Number(fields[1]),
      group: Number(fields[2]),
      session: Number(fields[3]),
      started: fields[19] ?? "",
    };
  } catch {
    return undefined;
  }
}

/** A negative id asks about a process group. */
export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (readErrno(error) !== "EPERM") return false;
  }
  return pid < 0 || readProcessStat(pid)?.zombie !== true;
}

function readPidNamespace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid").replace(/\D/g, "");
  } catch {
    // Only Linux has process namespaces.
    return "";
  }
}

let scope: string | undefined;

/** Process ids mean nothing on another machine or in another sandbox, which may still share our folders. */
export function pidScope(): string {
  scope ??=
    hostname()
      .replace(/[^a-z\d]/gi, "")
      .slice(0, 16) + readPidNamespace();
  return scope;
}

/** Whether a process was started with this `NAME=VALUE`. Only Linux tells. */
export function startedWith(pid: number, assignment: string): boolean {
  try {
    return `\0${readFileSync(`/proc/${pid}/environ`, "utf8")}`.includes(`\0${assignment}\0`);
  } catch {
    return false;
  }
}
