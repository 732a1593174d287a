import { UsageError } from "../../base/errors.js";
import { STEPS, wordHint } from "../../base/hint.js";
import type { Host } from "../../base/host.js";
import {
  isActive,
  type ListedThread,
  type PendingRequest,
  type ThreadStatus,
  type ThreadView,
  type TurnView,
} from "../../seats/session/thread.js";
import { findThread, findThreads, isHeld, type ThreadReference, type ThreadScope } from "../state/lookup.js";
import { ownerIsRunning, readCard } from "../state/owner-card.js";
import { buildThreadView, readTurn, withoutEvents } from "../state/views.js";

// Everything here reads the journals, so it neither needs nor starts the owner.

export type { ThreadReference };

export interface ListOptions extends ThreadScope {
  name?: string | undefined;
  status?: ThreadStatus | undefined;
  /** Only threads that are running or waiting, or have turns queued. */
  active?: boolean | undefined;
  tag?: string | undefined;
  favorite?: boolean | undefined;
  limit?: number | undefined;
}

export interface ThreadReadOptions {
  turnId?: string | undefined;
  /** How many of the latest turns; all by default. */
  last?: number | undefined;
  events?: boolean | undefined;
}

export function threadStatus(reference: ThreadReference, host: Host): ThreadView {
  return buildThreadView(host, findThread(host, reference));
}

/** The most recently used first. */
export function listThreads(options: ListOptions, host: Host): ThreadView[] {
  const { name, status, active, tag, favorite, limit = Number.POSITIVE_INFINITY } = options;
  const views: ThreadView[] = [];
  for (const thread of findThreads(host, options)) {
    if (views.length >= limit) break;
    const { record, queue } = thread;
    const isUnwanted =
      (name !== undefined && record.name !== name) ||
      (tag !== undefined && !record.tags.includes(tag)) ||
      (favorite !== undefined && favorite !== (record.favorited_at !== undefined)) ||
      (active && queue.length === 0 && !isHeld(host, thread));
    if (isUnwanted) continue;
    const view = buildThreadView(host, thread);
    if ((status ?? view.status) === view.status && (!active || isActive(view.status) || queue.length > 0))
      views.push(view);
  }
  return views;
}

/** What to type for a thread: its name, if that is its alone and needs no quotes in a shell. */
export function chooseHandle({ id, name }: ThreadView, host: Host): string {
  const namesakes = findThreads(host).filter(({ record }) => record.name === name);
  return namesakes.length === 1 && /^[\p{L}\p{N}_.-]+$/u.test(name) ? name : id;
}

export function chooseTurns<Turn extends { id: string }>(
  name: string,
  turns: Turn[],
  { turnId, last }: ThreadReadOptions,
): Turn[] {
  const chosen = turns.filter(({ id }) => id.startsWith(turnId ?? "")).slice(-(last ?? 0));
  if (turnId === undefined || chosen.length === 1) return chosen;
  throw new UsageError(
    chosen.length === 0 ? "not_found" : "ambiguous",
    `"${name}" has ${chosen.length === 0 ? "no turn" : "several turns"} with the id ${turnId}.`,
    wordHint`${STEPS.readThread} lists its turns.`,
  );
}

/** Threads and sessions in one list, the most recently used first. */
export function mergeListings(listings: ListedThread[][], limit: number | undefined): ListedThread[] {
  const usedAt = ({ origin, updated_at, turn, created_at }: ListedThread): number =>
    Date.parse(origin ? updated_at : (turn?.started_at ?? created_at));
  return listings
    .flat()
    .sort((a, b) => usedAt(b) - usedAt(a))
    .slice(0, limit);
}

/** The oldest turn first. */
export function readThread(
  reference: ThreadReference,
  { turnId, last, events }: ThreadReadOptions,
  host: Host,
): { thread: ThreadView; turns: TurnView[] } {
  const thread = findThread(host, reference);
  const chosen = chooseTurns(thread.record.name, thread.turns, { turnId, last });
  const turns = chosen.map((turn) => readTurn(host, thread.record.id, turn)[0]);
  return { thread: buildThreadView(host, thread), turns: events ? turns : turns.map(withoutEvents) };
}

export function pendingRequests(host: Host): PendingRequest[] {
  return listThreads({ active: true }, host).flatMap(({ requests }) => requests);
}

export function threadOwner(host: Host): { pid: number; version: string } | undefined {
  const card = ownerIsRunning(host) ? readCard(host) : undefined;
  return card && { pid: card.pid, version: card.version };
}
