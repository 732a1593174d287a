import { join } from "node:path";
import type { Host } from "../base/host.js";
import { stateFolder } from "../base/state-folder.js";

export function runsFolder(host: Host): string {
  return join(stateFolder(host), "runs");
}

export function runFolder(host: Host, id: string): string {
  return join(runsFolder(host), id);
}

export function journalPath(folder: string): string {
  return join(folder, "events.jsonl");
}

export function auditPath(folder: string): string {
  return join(folder, "audit.json");
}

export function reservePath(folder: string): string {
  return join(folder, "reserve");
}
