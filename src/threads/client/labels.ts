import { resolve } from "node:path";
import type { Host } from "../../base/host.js";
import type { ThreadView } from "../../seats/session/thread.js";
import { askOwner } from "../connection.js";
import { readThreads, reportKey, type TaggedReport } from "../state/journal.js";
import { findThread, type ThreadReference } from "../state/lookup.js";
import { checkedName, checkedTags } from "./checks.js";
import { threadStatus } from "./reading.js";

export interface Labels {
  name?: string | undefined;
  /** Replaces the thread's tags. */
  tags?: string[] | undefined;
  favorite?: boolean | undefined;
}

export async function labelThread(
  reference: ThreadReference,
  { name, tags, favorite }: Labels,
  host: Host,
): Promise<{ thread: ThreadView; previous_name: string }> {
  const { record } = findThread(host, reference);
  const changes = { name: name === undefined ? name : checkedName(name), tags: tags && checkedTags(tags), favorite };
  await askOwner(host, "update", { thread_id: record.id, ...changes });
  return { thread: threadStatus(record.id, host), previous_name: record.name };
}

/** Reads the tags of a report file in a project, after replacing them if `tags` is given. */
export async function reportTags(
  { project: given, path, tags }: { project: string; path: string; tags?: string[] | undefined },
  host: Host,
): Promise<TaggedReport> {
  const project = resolve(host.cwd, given);
  if (tags) await askOwner(host, "tag_report", { project, path, tags: checkedTags(tags) });
  return readThreads(host).reports.get(reportKey(project, path)) ?? { project, path, tags: [] };
}
