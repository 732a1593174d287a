import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readErrorMessage, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { worktreeSchema } from "../material/worktree.js";
import { runFolder } from "../runs/paths.js";
import { writeAtomically } from "../runs/private-file.js";
import { listRunIds, resolveRunId } from "../runs/run-id.js";
import type { ConversationSummary } from "../seats/agent.js";
import { turnFactsSchema } from "../seats/events.js";
import { type Message, messageSchema } from "../seats/loop/model.js";

// A conversation is a chain of runs, and takes the id of its first. Each run's folder holds all that the next one
// needs, so pruning old runs breaks no chain and a fork copies nothing.

const linkSchema = z.object({
  version: z.literal(1),
  conversation: z.string(),
  /** "loop" for an API seat, or else the vendor. */
  runtime: z.string(),
  seat: z.string(),
  /** The --seat argument, if the seat was chosen by one. */
  seat_spec: z.string().optional(),
  workspace: z.string(),
  worktree: worktreeSchema.optional(),
  title: z.string(),
  at: z.string(),
  forked_from: z.string().optional(),
  /** Claude Code's or Codex's own session, and what it had spent when the run ended. */
  vendor: turnFactsSchema.pick({ session_id: true, usage: true, cost_usd: true }).optional(),
  /** A hash of the instructions and tools that the run was given. */
  briefing: z.string(),
  /** The session is still that of the conversation from which this one was forked. */
  borrowed: z.literal(true).optional(),
});
export type ConversationLink = z.infer<typeof linkSchema>;
export type StoredLink = ConversationLink & { run: string };

const messagesSchema = z.object({ version: z.literal(1), messages: z.array(messageSchema) });

export function saveLink(folder: string, link: ConversationLink): void {
  writeAtomically(join(folder, "conversation.json"), JSON.stringify(link));
}

export function saveMessages(folder: string, messages: readonly Message[]): void {
  writeAtomically(join(folder, "messages.json"), JSON.stringify({ version: 1, messages }));
}

export function readMessages(host: Host, run: string): Message[] {
  const path = join(runFolder(host, run), "messages.json");
  try {
    return messagesSchema.parse(JSON.parse(readFileSync(path, "utf8"))).messages;
  } catch (error) {
    const why = error instanceof z.ZodError ? "it is damaged, or from a newer version" : readErrorMessage(error);
    throw new UsageError("storage", `Cannot read ${path}: ${why}`, "Start a new conversation.");
  }
}

/** Newest first, and lazily, since most look-ups end at the first. */
function* links(host: Host): Generator<StoredLink> {
  for (const run of listRunIds(host).reverse()) {
    try {
      const text = readFileSync(join(runFolder(host, run), "conversation.json"), "utf8");
      yield { ...linkSchema.parse(JSON.parse(text)), run };
    } catch {
      // It is another kind of run.
    }
  }
}

function firstLink(host: Host, fits: (link: StoredLink) => boolean): StoredLink | undefined {
  for (const link of links(host)) if (fits(link)) return link;
  return undefined;
}

/** The vendors' ids of the sessions that agents have begun. */
export function listAgentSessions(host: Host): string[] {
  return [...links(host)].flatMap(({ vendor }) => vendor?.session_id ?? []);
}

/** The latest run of the conversation that `reference` names. */
export function findConversation(host: Host, reference: string): StoredLink {
  const findLatest = (id: string | undefined): StoredLink | undefined =>
    firstLink(host, ({ conversation }) => conversation === id);
  const throughRun = (id: string): StoredLink | undefined =>
    findLatest(firstLink(host, ({ run }) => run === id)?.conversation);
  const found =
    reference === "last"
      ? firstLink(host, () => true)
      : (findLatest(reference) ?? throughRun(resolveRunId(host, reference)));
  if (found) return found;
  throw new UsageError(
    "not_found",
    `"${reference}" does not name an agent's conversation.`,
    "superbrain agent --list shows them.",
  );
}

/** The most recently used first. */
export function summariseConversations(host: Host): ConversationSummary[] {
  const summaries = new Map<string, ConversationSummary>();
  for (const { conversation: id, seat, workspace, title, at, forked_from, run } of links(host)) {
    const summary = summaries.get(id) ?? { id, seat, workspace, title, run_ids: [], updated_at: at, forked_from };
    summary.run_ids.unshift(run);
    summaries.set(id, summary);
  }
  return [...summaries.values()];
}
