import { UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { resolveRealPath } from "../../material/paths.js";
import type { ListedThread, ThreadView } from "../../seats/session/thread.js";
import { readThreads } from "../state/journal.js";
import { findThreads } from "../state/lookup.js";
import { listSessions, type SessionQuery } from "../terminal/sessions.js";
import type { CallerPolicy } from "./policy.js";
import { type ListOptions, listThreads, threadStatus } from "./reading.js";

/** The threads, tags and sessions that a caller's policy lets it see. */
export class VisibleThreads {
  readonly host: Host;

  constructor(readonly policy: CallerPolicy) {
    this.host = policy.host;
  }

  /** The most recently used first. */
  list({ cwd, ...options }: ListOptions): ThreadView[] {
    const wanted = cwd === undefined ? undefined : this.policy.folder(cwd);
    const folders = new Set(findThreads(this.host).flatMap(({ record }) => (record.seat ? [] : [record.cwd])));
    const usedAt = ({ turn, created_at }: ThreadView): number => Date.parse(turn?.started_at ?? created_at);
    return [...folders]
      .filter((folder) => (wanted === undefined ? this.policy.covers(folder) : wanted === resolveRealPath(folder)))
      .flatMap((folder) => listThreads({ ...options, cwd: folder }, this.host))
      .sort((a, b) => usedAt(b) - usedAt(a))
      .slice(0, options.limit);
  }

  byId(id: string): ThreadView {
    const record = readThreads(this.host).threads.get(id)?.record;
    if (record && !record.seat && this.policy.covers(record.cwd)) return threadStatus(id, this.host);
    throw new UsageError("not_found", `No thread under the root folder has the id ${id}.`, "List the threads again.");
  }

  /** How often each tag is used, on threads and on reports. */
  tagCounts(): Map<string, number> {
    const { threads, reports } = readThreads(this.host);
    const tags = [
      ...[...threads.values()].flatMap(({ record }) => (this.policy.covers(record.cwd) ? record.tags : [])),
      ...[...reports.values()].flatMap((report) => (this.policy.covers(report.project) ? report.tags : [])),
    ];
    const counts = new Map<string, number>();
    for (const tag of tags.sort()) counts.set(tag, (counts.get(tag) ?? 0) + 1);
    return counts;
  }

  /** Sessions from a terminal that work under the root. */
  listSessions({ cwd, ...query }: SessionQuery): ListedThread[] {
    if (this.policy.isWholeDisk) return [];
    const scope = { cwd: cwd && this.policy.folder(cwd), covers: (folder: string) => this.policy.covers(folder) };
    return listSessions({ ...query, ...scope }, this.host);
  }
}
