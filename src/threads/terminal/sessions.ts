import { resolve } from "node:path";
import { readErrorMessage, UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { clip, counted, listed } from "../../base/text.js";
import { resolveRealPath } from "../../material/paths.js";
import { createMasker } from "../../privacy/secrets.js";
import type { ListedThread, TurnView } from "../../seats/session/thread.js";
import { postToInbox } from "../../seats/vendors/claude/session-inbox.js";
import { type Attachments, attachFiles } from "../client/attachments.js";
import { checkPrompt, refuseInsideSeat } from "../client/checks.js";
import { chooseTurns, type ListOptions, type ThreadReadOptions } from "../client/reading.js";
import { hasThread } from "../state/lookup.js";
import { dropOwnSessions, listSessionFiles, type SessionFile } from "./files.js";
import { mayBeWorking, readSessionFile } from "./views.js";

const DEFAULT_LIMIT = 50;
/** Older sessions are found by their id only, since a search opens each file. */
const SEARCHED_FILES = 1000;
const ID_PREFIX = /^[\da-f]{8}[\da-f-]*$/;

export interface SessionQuery extends ListOptions {
  /** A session's id, or at least its first eight characters. */
  id?: string | undefined;
  /** Sessions in other folders do not exist. */
  covers?: ((cwd: string) => boolean) | undefined;
}

/** Sessions from a terminal, the most recently used first. */
export function listSessions(query: SessionQuery, host: Host): ListedThread[] {
  const { id, name, backend, status, active, tag, favorite, limit = DEFAULT_LIMIT } = query;
  if (tag !== undefined || favorite || (id !== undefined && !ID_PREFIX.test(id))) return [];
  const folder = query.cwd && resolveRealPath(resolve(host.cwd, query.cwd));
  const covers = (cwd: string): boolean =>
    (!folder || folder === resolveRealPath(cwd)) && (query.covers?.(cwd) ?? true);
  const matches = listSessionFiles(host, backend)
    .filter((file) => file.id.startsWith(id ?? ""))
    .filter((file) => !active || mayBeWorking(file));
  const files = id === undefined ? dropOwnSessions(matches, host) : matches;
  const mask = createMasker(host.env);
  const found: ListedThread[] = [];
  for (const file of files.slice(0, SEARCHED_FILES)) {
    if (found.length >= limit) break;
    const thread = readSessionFile(file, { mask, covers, whole: false })?.thread;
    if (!thread || (name ?? thread.name) !== thread.name || (status ?? thread.status) !== thread.status) continue;
    if (!active || thread.status === "running") found.push(thread);
  }
  return found;
}

/** By its id or the start of that, or by its name among the latest. */
export function lookUpSession(reference: string, host: Host, scope: SessionQuery = {}): ListedThread | undefined {
  const byId = listSessions({ ...scope, id: reference }, host);
  const matches = byId.length > 0 ? byId : listSessions(scope, host).filter(({ name }) => name === reference);
  if (matches.length <= 1) return matches[0];
  const message = `"${clip(reference, 120)}" fits ${matches.length} sessions: ${listed(matches.slice(0, 4).map(({ id }) => id))}.`;
  throw new UsageError("ambiguous", message, "Give the session's whole id.");
}

export function refuseUnknownSession(reference: string): never {
  const message = `No session from a terminal is called "${clip(reference, 120)}".`;
  throw new UsageError("not_found", message, "superbrain thread list --all shows them.");
}

function findFile({ id, backend }: ListedThread, host: Host): SessionFile {
  return listSessionFiles(host, backend).find((file) => file.id === id) ?? refuseUnknownSession(id);
}

/** The oldest turn first. A turn's id is its number. */
export function readSession(
  session: ListedThread,
  { turnId, last }: ThreadReadOptions,
  host: Host,
): { thread: ListedThread; turns: TurnView[] } {
  const reading = { mask: createMasker(host.env), covers: () => true, whole: true };
  const { thread, turns } = readSessionFile(findFile(session, host), reading) ?? refuseUnknownSession(session.id);
  const candidates = turnId === undefined ? turns : turns.filter(({ id }) => id === turnId);
  return { thread, turns: chooseTurns(thread.name, candidates, { turnId, last }) };
}

export interface InboxDelivery {
  delivery: "inbox";
  /** The inbox never answers. */
  confirmed: false;
  warnings: string[];
}

/** Sends a correction to a session whose Claude is running. */
export async function steerSession(
  session: ListedThread,
  prompt: string,
  { interrupt = false, ...attachments }: Attachments & { interrupt?: boolean | undefined },
  host: Host,
): Promise<InboxDelivery> {
  refuseInsideSeat(host);
  checkPrompt(prompt);
  const refuse = (why: string): never => {
    const hint = `Go on with a copy of it: superbrain thread start NAME "prompt" --fork ${session.id}`;
    throw new UsageError("unsupported", `"${session.name}" cannot be steered: ${why}.`, hint);
  };
  const { live, format } = findFile(session, host);
  if (!format.listLive) return refuse(`a ${session.backend} session has no inbox`);
  if (!live?.inbox) return refuse(live ? "this version of its program has no inbox" : "its program is not running");
  if (host.platform === "win32") return refuse("on Windows, its inbox takes only the session's own token");
  const message = await attachFiles(prompt, attachments, host);
  const { text, found } = createMasker(host.env)(message.prompt);
  await postToInbox(live.inbox, { sessionId: session.id, text, interrupt }).catch((error: unknown) =>
    refuse(`nothing was sent, because its inbox failed (${readErrorMessage(error)})`),
  );
  const warnings = found.map(({ kind, count }) => `Masked ${counted(count, "secret")} (${kind}) in the prompt.`);
  return { delivery: "inbox", confirmed: false, warnings: [...message.warnings, ...warnings] };
}

/** The session that a command's argument stands for. A thread of that name comes first. */
export function findNamedSession(reference: string, host: Host): ListedThread | undefined {
  return hasThread(host, reference) ? undefined : lookUpSession(reference.trim(), host);
}
