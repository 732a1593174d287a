import type { Host } from "../../base/host.js";
import { inspectWorktree, removeUnchangedWorktree } from "../../material/worktree-report.js";
import type { WorktreeReport } from "../../material/worktree-state.js";
import { askOwner } from "../connection.js";
import { findThread, type ThreadReference } from "../state/lookup.js";

/** What has changed in a thread's worktree, if it has one. */
export async function reportWorktree(reference: ThreadReference, host: Host): Promise<WorktreeReport | undefined> {
  const { worktree } = findThread(host, reference).record;
  return worktree && inspectWorktree(worktree, host);
}

/** Forgets a thread. Its turns stay as runs, and its worktree stays if anything has changed there. */
export async function removeThread(
  reference: ThreadReference,
  { force }: { force?: boolean | undefined },
  host: Host,
): Promise<{ thread_id: string; name: string; worktree: WorktreeReport | undefined }> {
  const { id: thread_id, name, worktree } = findThread(host, reference).record;
  await askOwner(host, "remove", { thread_id, force });
  return { thread_id, name, worktree: worktree && (await removeUnchangedWorktree(worktree, host)) };
}
