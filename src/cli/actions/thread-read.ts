import { currentHost } from "../../base/host.js";
import { clip, counted, printable } from "../../base/text.js";
import type { ListedThread, ThreadStatus } from "../../seats/session/thread.js";
import { compactThread, compactTurn, type ShownThread, TEXT_CHARS } from "../../threads/client/compact.js";
import { listThreads, mergeListings, readThread, threadOwner, threadStatus } from "../../threads/client/reading.js";
import {
  describeState,
  headingLines,
  pendingLines,
  requestLines,
  statusLines,
  turnLines,
} from "../../threads/client/render.js";
import { renderColumns } from "../columns.js";
import { print, printJson } from "../print.js";

/** A plain listing is polled often, and needs none of this. */
const loadSessions = () => import("../../threads/terminal/sessions.js");

export interface OutputFlags {
  json?: boolean;
  full?: boolean;
}

export interface ReadFlags extends OutputFlags {
  turn?: string;
  last?: number;
}

export interface ListFlags extends OutputFlags {
  status?: ThreadStatus;
  backend?: string;
  cwd?: string;
  tag?: string;
  limit: number;
  all?: boolean;
}

const COMPACT_TURNS = 5;
const PREVIEW_COLUMNS = 50;

export function report({ json }: OutputFlags, value: unknown, lines: string[]): void {
  if (json) printJson(value);
  else if (lines.length > 0) print(`${printable(lines.join("\n"))}\n`);
}

export function shown(thread: ListedThread, { full }: OutputFlags, textChars: number): ShownThread {
  return full ? thread : compactThread(thread, textChars);
}

function describeLatest({ turn, requests }: ShownThread): string {
  return requests[0]?.summary ?? turn?.error?.message ?? turn?.activity ?? (turn?.text || turn?.prompt) ?? "";
}

function listLines(threads: ShownThread[]): string[] {
  const table = renderColumns(threads, [
    { heading: "ID", cell: ({ id }) => id },
    { heading: "STATUS", cell: describeState },
    { heading: "BACKEND", cell: ({ backend }) => backend },
    { heading: "NAME", cell: ({ name, origin }) => (origin ? clip(name, PREVIEW_COLUMNS) : name) },
    { heading: "LATEST", cell: describeLatest, width: PREVIEW_COLUMNS },
  ]);
  return table.trimEnd().split("\n");
}

export async function list(flags: ListFlags): Promise<void> {
  const host = currentHost();
  const listings = [listThreads(flags, host), flags.all ? (await loadSessions()).listSessions(flags, host) : []];
  const threads = mergeListings(listings, flags.limit).map((thread) => shown(thread, flags, TEXT_CHARS.listed));
  const table = flags.full ? threads.flatMap((thread) => [...statusLines(thread), ""]) : listLines(threads);
  report(
    flags,
    { threads },
    threads.length > 0 ? table : ['No threads. Start one with: superbrain thread start NAME "prompt"'],
  );
}

export async function status(name: string | undefined, flags: OutputFlags): Promise<void> {
  const host = currentHost();
  if (name !== undefined) {
    const { findNamedSession, readSession } = await loadSessions();
    const { reportWorktree } = await import("../../threads/client/removal.js");
    const { describeWorktree } = await import("../../material/worktree-report.js");
    const session = findNamedSession(name, host);
    const found = session ? readSession(session, {}, host).thread : threadStatus(name, host);
    const thread = shown(found, flags, TEXT_CHARS.shown);
    const worktree = thread.worktree && (await reportWorktree(thread.id, host));
    report(flags, { ...thread, worktree }, [...statusLines(thread), ...(worktree ? describeWorktree(worktree) : [])]);
    return;
  }
  const owner = threadOwner(host) ?? null;
  const threads = listThreads({ active: true }, host).map((thread) => shown(thread, flags, TEXT_CHARS.listed));
  const ownerState = owner ? `The thread owner is process ${owner.pid}` : "The thread owner is not running";
  report(flags, { owner, threads }, [
    `${ownerState}; ${counted(threads.length, "thread")} with work to do.`,
    ...(threads.length > 0 ? listLines(threads) : []),
    ...threads.flatMap(({ name, requests }) =>
      requests.flatMap((request) => ["", `${name}:`, ...requestLines(request)]),
    ),
  ]);
}

export async function read(name: string, flags: ReadFlags): Promise<void> {
  const { findNamedSession, readSession } = await loadSessions();
  const last = flags.last ?? (flags.full ? undefined : COMPACT_TURNS);
  const host = currentHost();
  const wanted = { turnId: flags.turn, last, events: flags.full };
  const session = findNamedSession(name, host);
  const found = session ? readSession(session, wanted, host) : readThread(name, wanted, host);
  const { turn, ...thread } = shown(found.thread, flags, TEXT_CHARS.shown);
  const turns = flags.full ? found.turns : found.turns.map((each) => compactTurn(each, TEXT_CHARS.shown));
  report(flags, { ...thread, turns }, [
    ...headingLines(thread),
    ...turns.flatMap((each) => ["", ...turnLines(thread, each)]),
    ...pendingLines(thread),
  ]);
}
