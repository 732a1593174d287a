import { UsageError } from "../../base/errors.js";
import { clip, listed } from "../../base/text.js";
import { isActive, type ListedThread, type ThreadView } from "../../seats/session/thread.js";
import type { ThreadAccess } from "../../threads/client/access.js";
import { mergeListings } from "../../threads/client/reading.js";
import { findPreset, type Query } from "./arguments.js";
import { translateStatus } from "./views.js";

/** The most recently used first. */
export function findThreads(access: ThreadAccess, query: Query, active?: boolean): ThreadView[] {
  const { name, cwd, favorite, threadId, status, limit } = query;
  const backend = findPreset(query.backend);
  if (threadId !== undefined) return [access.byId(threadId)].filter((thread) => !active || isActive(thread.status));
  if (status === undefined) return access.list({ name, cwd, backend, favorite, active, limit });
  const threads = access.list({ name, cwd, backend, favorite, active });
  return threads.filter((thread) => translateStatus(thread) === status).slice(0, limit);
}

function findSessions(access: ThreadAccess, query: Query, active?: boolean): ListedThread[] {
  const { name, cwd, favorite, threadId, status, limit } = query;
  const wanted =
    threadId === undefined ? { name, cwd, backend: findPreset(query.backend), favorite, status } : { id: threadId };
  return access.listSessions({ ...wanted, active, limit });
}

/** Threads and sessions from a terminal, the most recently used first. */
export function findListing(access: ThreadAccess, query: Query, active?: boolean): ListedThread[] {
  const sessions = findSessions(access, query, active);
  if (query.threadId !== undefined && findSessions(access, query).length > 0) return sessions;
  return mergeListings([findThreads(access, query, active), sessions], query.limit);
}

/** A name used again in one folder and on one backend means its latest thread. Used in several, it is ambiguous. */
function chooseOne<Thread extends ListedThread>(
  named: Thread[],
  { name, threadId, prefer }: Query,
): Thread | undefined {
  const working = prefer === "latest_any" ? [] : named.filter(({ status }) => isActive(status));
  const [latest, ...others] = working.length > 0 ? working : named;
  if (!latest) return undefined;
  // Sessions get their names from their first prompts, so namesakes need have nothing in common.
  const rivals = others.filter(
    ({ backend, cwd, origin }) => origin || backend !== latest.backend || cwd !== latest.cwd,
  );
  if (rivals.length === 0) return latest;
  const described = [latest, ...rivals.slice(0, 3)].map(({ id, backend, cwd }) => `${id} (${backend}, in ${cwd})`);
  throw new UsageError(
    "ambiguous",
    `"${name ?? threadId}" fits ${listed(described)}.`,
    "Add threadId, backend or cwd.",
  );
}

/** The session from a terminal that the query names. A thread of that name comes first. */
export function findSession(access: ThreadAccess, given: Query): ListedThread | undefined {
  const query = { ...given, limit: undefined };
  if (query.name === undefined && query.threadId === undefined) {
    throw new UsageError("bad_usage", "No thread was named.", "Give name or threadId.");
  }
  if (query.threadId === undefined && findThreads(access, query).length > 0) return undefined;
  return chooseOne(findSessions(access, query), query);
}

export function findThread(access: ThreadAccess, query: Query): ThreadView {
  const session = findSession(access, query);
  if (session) {
    const hint = `Go on with a copy of it: call super_agents_start with fork set to ${session.id}.`;
    throw new UsageError("unsupported", `"${session.name}" is a session from a terminal, not a thread.`, hint);
  }
  const thread = chooseOne(findThreads(access, { ...query, limit: undefined }), query);
  if (thread) return thread;
  const message = `No thread called "${clip(query.name ?? "", 120)}" was found under the root folder.`;
  throw new UsageError("not_found", message, "super_agents_recent lists the threads; super_agents_start makes one.");
}

export function findListed(access: ThreadAccess, query: Query): ListedThread {
  return findSession(access, query) ?? findThread(access, query);
}
