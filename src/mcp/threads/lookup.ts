import { UsageError } from "../../base/errors.js";
import { clip, listed } from "../../base/text.js";
import { isActive, type ThreadView } from "../../seats/session/thread.js";
import type { ThreadAccess } from "../../threads/client/access.js";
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

/** A name used again in one folder and on one backend means its latest thread. Used in several, it is ambiguous. */
export function findThread(access: ThreadAccess, query: Query): ThreadView {
  const { name, threadId, prefer } = query;
  if (name === undefined && threadId === undefined) {
    throw new UsageError("bad_usage", "No thread was named.", "Give name or threadId.");
  }
  const named = findThreads(access, { ...query, limit: undefined });
  const working = prefer === "latest_any" ? [] : named.filter(({ status }) => isActive(status));
  const [latest, ...others] = working.length > 0 ? working : named;
  if (!latest) {
    const message = `No thread called "${clip(name ?? "", 120)}" was found under the root folder.`;
    throw new UsageError("not_found", message, "super_agents_recent lists the threads; super_agents_start makes one.");
  }
  const rivals = others.filter(({ backend, cwd }) => backend !== latest.backend || cwd !== latest.cwd);
  if (rivals.length === 0) return latest;
  const described = [latest, ...rivals.slice(0, 3)].map(({ id, backend, cwd }) => `${id} (${backend}, in ${cwd})`);
  throw new UsageError("ambiguous", `"${name}" fits ${listed(described)}.`, "Add threadId, backend or cwd.");
}
