import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../../base/errors.js";
import { STEPS, wordHint } from "../../base/hint.js";
import type { Host } from "../../base/host.js";
import { nearest } from "../../base/nearest.js";
import { clip, listed } from "../../base/text.js";
import { isLocked } from "../../runs/lock.js";
import { readThreads, type StoredThread } from "./journal.js";
import { turnFolder } from "./views.js";

/** Narrows a name that several threads share. */
export interface ThreadScope {
  cwd?: string | undefined;
  backend?: string | undefined;
}

/** A name, an id, a unique prefix of an id, the id of a seat, or `last`. */
export type ThreadReference = string | (ThreadScope & { name: string });

function lastUsedAt({ record, turns }: StoredThread): string {
  return turns.at(-1)?.started_at ?? record.created_at;
}

/** The most recently used first. */
export function findThreads(host: Host, { cwd, backend }: ThreadScope = {}): StoredThread[] {
  const folder = cwd && resolve(host.cwd, cwd);
  return [...readThreads(host).threads.values()]
    .filter(({ record }) => (folder ?? record.cwd) === record.cwd && (backend ?? record.backend) === record.backend)
    .reverse()
    .sort((a, b) => Date.parse(lastUsedAt(b)) - Date.parse(lastUsedAt(a)));
}

/** Whether a turn may be running, told without reading its journal. */
export function isHeld(host: Host, { turns }: StoredThread): boolean {
  const latest = turns.at(-1);
  const folder = latest && turnFolder(host, latest);
  return folder !== undefined && existsSync(folder) && isLocked(folder);
}

/** The thread that was used last, leaving out what routines did. */
function findLast(threads: StoredThread[]): StoredThread[] {
  const usedAt = ({ record, turns }: StoredThread): number =>
    Date.parse(lastUsedAt({ record, turns: turns.filter(({ routine }) => !routine), queue: [] }));
  return threads
    .filter(({ record, turns }) => !record.routine || turns.some(({ routine }) => !routine))
    .sort((a, b) => usedAt(b) - usedAt(a))
    .slice(0, 1);
}

function findMatches(host: Host, threads: StoredThread[], name: string): StoredThread[] {
  if (name === "last") return findLast(threads);
  const seated = threads.filter(({ record }) => record.seat?.id === name);
  const ways = [
    () => threads.filter(({ record }) => record.id === name),
    () => threads.filter(({ record }) => record.name === name),
    () => seated.filter((thread) => isHeld(host, thread)),
    () => seated.slice(0, 1),
    () => threads.filter(({ record }) => name.length > 2 && record.id.startsWith(name)),
  ];
  return ways.reduce<StoredThread[]>((found, way) => (found.length > 0 ? found : way()), []);
}

export function hasThread(host: Host, name: string): boolean {
  return findMatches(host, findThreads(host), name.trim()).length > 0;
}

export function findThread(host: Host, reference: ThreadReference): StoredThread {
  const { name, ...scope } = typeof reference === "string" ? { name: reference } : reference;
  const threads = findThreads(host, scope);
  const matches = findMatches(host, threads, name.trim());
  const [only] = matches;
  if (only && matches.length === 1) return only;
  if (only) {
    const described = matches.slice(0, 4).map(({ record }) => `${record.id} (${record.backend}, in ${record.cwd})`);
    throw new UsageError(
      "ambiguous",
      `"${name}" fits ${matches.length} threads: ${listed(described)}.`,
      "Give the thread's id.",
    );
  }
  const similar = nearest(
    name,
    threads.map(({ record }) => record.name),
  );
  const otherwise =
    threads.length > 0
      ? wordHint`${STEPS.listThreads} shows them all.`
      : wordHint`Start one with: ${STEPS.startThread}`;
  throw new UsageError(
    "not_found",
    `No thread is called "${clip(name, 120)}".`,
    similar ? `Did you mean "${similar}"?` : otherwise,
  );
}
