import { existsSync } from "node:fs";
import type { Host } from "../base/host.js";
import { journalPath, runFolder } from "../runs/paths.js";
import { readRun, type StoredRun } from "../runs/run-reader.js";
import type { ConversationMessage, StoredConversation } from "../seats/agent.js";
import { findConversation, summariseConversations } from "./conversations.js";

const STEPS = ["tool_call", "tool_result", "command", "file_change"];

function listMessages({ audit, entries }: StoredRun): ConversationMessage[] {
  const { id: run_id, question } = audit;
  const prompt = entries.find((entry) => entry.type === "call_started")?.prompt ?? question;
  const result = entries.find((entry) => entry.type === "call_finished")?.result;
  const progress = entries.flatMap((entry) => (entry.type === "call_progress" ? entry.event : []));
  // A run that is going on, or was killed, has only what it streamed.
  const streamed = progress.map((event) => (event.type === "text" ? event.text : "")).join("");
  const text = result ? (result.text ?? result.partial_text ?? "") : streamed;
  const events = progress.filter(({ type }) => STEPS.includes(type));
  return [
    { role: "user", run_id, text: prompt },
    { role: "assistant", run_id, text, ok: result?.ok ?? false, events },
  ];
}

/** From the runs' journals, which are alike for every runtime and which no compaction shortens. */
export function readStoredConversation(reference: string, host: Host): StoredConversation {
  const { conversation, run, seat, workspace, title, at, forked_from } = findConversation(host, reference);
  const runs = new Map<string, StoredRun>();
  let id: string | undefined = run;
  while (id !== undefined && !runs.has(id) && existsSync(journalPath(runFolder(host, id)))) {
    const stored: StoredRun = readRun(runFolder(host, id));
    runs.set(id, stored);
    id = stored.header.follows;
  }
  const run_ids = summariseConversations(host).find((summary) => summary.id === conversation)?.run_ids ?? [run];
  const messages = [...runs.values()].reverse().flatMap(listMessages);
  return {
    id: conversation,
    seat,
    workspace,
    title,
    run_ids,
    updated_at: at,
    forked_from,
    messages,
    pruned: id !== undefined,
  };
}
