// The tools that only read.

import { UsageError } from "../../base/errors.js";
import type { ListedThread, TurnView } from "../../seats/session/thread.js";
import type { ThreadAccess } from "../../threads/client/access.js";
import { readThread, type ThreadReadOptions } from "../../threads/client/reading.js";
import { readSession } from "../../threads/terminal/sessions.js";
import { LOCAL_READ, type McpTool } from "../tool.js";
import { type Detail, detail, flag, namedQuery, query } from "./arguments.js";
import { type Json, jsonTool } from "./json-tool.js";
import { findListed, findListing } from "./lookup.js";
import { progressView, turnView, WHOLE } from "./turn-views.js";
import { agentView, statusView, threadViews, withFields } from "./views.js";

interface Listing {
  name: string;
  title: string;
  description: string;
  limit: number;
  activeOnly(includeInactive: boolean | undefined): boolean;
  view(thread: ListedThread, detail: Detail): Json;
}

const LISTINGS: Listing[] = [
  {
    name: "super_agents_active",
    title: "List working threads",
    description: "Lists the threads that are running or waiting, each with the start of its task and of its reply.",
    limit: 50,
    activeOnly: () => true,
    view: agentView,
  },
  {
    name: "super_agents_status",
    title: "Check on threads",
    description: "Gives the state of each working thread without any of its text. includeInactive adds the others.",
    limit: 50,
    activeOnly: (includeInactive) => !includeInactive,
    view: statusView,
  },
  {
    name: "super_agents_recent",
    title: "List the latest threads",
    description: "Lists threads, the most recently used first. includeInactive false leaves out those at rest.",
    limit: 20,
    activeOnly: (includeInactive) => includeInactive === false,
    view: agentView,
  },
];

function listingTool(access: ThreadAccess, { limit, activeOnly, view, ...listing }: Listing): McpTool {
  return jsonTool({
    ...listing,
    input: { ...query, ...detail },
    annotations: LOCAL_READ,
    run(given) {
      const threads = findListing(access, { limit, ...given }, activeOnly(given.includeInactive));
      return { count: threads.length, agents: threads.map((thread) => withFields(view(thread, given), given)) };
    },
  });
}

function readTurns(
  access: ThreadAccess,
  thread: ListedThread,
  wanted: ThreadReadOptions,
): { thread: ListedThread; turns: TurnView[] } {
  return thread.origin ? readSession(thread, wanted, access.host) : readThread(thread.id, wanted, access.host);
}

export function watchingTools(access: ThreadAccess): McpTool[] {
  return [
    jsonTool({
      name: "super_agents_progress",
      title: "Check on a turn",
      description: `Gives the status, the reply so far and the unanswered requests of a thread's latest turn, or of \
turnId. Once it has ended, pass full for the whole answer, which is the last agentMessage in turn.items.`,
      input: { ...query, ...detail },
      annotations: LOCAL_READ,
      run(given) {
        const wanted = { turnId: given.turnId, last: 1, events: true };
        const { thread, turns } = readTurns(access, findListed(access, given), wanted);
        const [turn] = turns;
        if (!turn)
          throw new UsageError("not_found", `"${thread.name}" has had no turn.`, "Call super_agents_start_turn.");
        // Clients of Super Agents' Claude backend get the whole turn whenever they name it.
        const full = given.full ?? (thread.backend === "claude" && given.turnId !== undefined);
        return withFields(progressView(thread, turn, { ...given, full }), given);
      },
    }),
    jsonTool({
      name: "super_agents_read",
      title: "Read a thread",
      description: "Describes one thread. includeTurns adds its whole conversation, or only turnId, as thread.turns.",
      input: { ...query, ...detail, includeTurns: flag },
      annotations: LOCAL_READ,
      run(given) {
        const thread = findListed(access, { prefer: "latest_any", ...given });
        if (!given.includeTurns && !given.full) return withFields(threadViews(thread), given);
        const { turns } = readTurns(access, thread, { turnId: given.turnId, events: true });
        const views = turns.map((turn) => turnView(thread, turn, { ...WHOLE, finalOnly: given.finalOnly }));
        return withFields(
          { ...threadViews(thread, views), turns: thread.backend === "claude" ? views : undefined },
          given,
        );
      },
    }),
    jsonTool({
      name: "super_agents_resolve",
      title: "Find a thread by name",
      description: "Gives the threadId, latest turnId and status that a name stands for.",
      input: { ...namedQuery, ...detail },
      annotations: LOCAL_READ,
      run(given) {
        const thread = findListed(access, given);
        return withFields({ label: thread.name, ...agentView(thread, given) }, given);
      },
    }),
    jsonTool({
      name: "super_agents_sessions",
      title: "List all threads",
      description:
        "Lists every thread, and the latest sessions from a terminal, under the root folder. super_agents_recent gives a shorter list.",
      input: {},
      annotations: LOCAL_READ,
      run: () => findListing(access, {}).map((thread) => agentView(thread)),
    }),
    ...LISTINGS.map((listing) => listingTool(access, listing)),
  ];
}
