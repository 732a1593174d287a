// The tools that start a turn.
import type { ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { ThreadView } from "../../seats/session/thread.js";
import type { ThreadAccess, ThreadMessage } from "../../threads/client/access.js";
import type { McpTool } from "../tool.js";
import { detail, flag, namedQuery, parseSettings, policy, query, text } from "./arguments.js";
import { type Json, jsonTool } from "./json-tool.js";
import { findSession, findThread } from "./lookup.js";
import { identifyThread, queuedView, threadViews, withFields } from "./views.js";

const DRAINS = { started: "started_immediately", steered: "steered_active_turn", queued: "waiting_for_active_turn" };
const prompt = z.string();

export function deliveryView(thread: ThreadView, delivery: keyof typeof DRAINS, turnId: string | undefined): Json {
  return {
    ...identifyThread(thread),
    turnId,
    startedImmediately: delivery === "started",
    steered: delivery === "steered" || undefined,
    queued: delivery === "queued",
    drain: DRAINS[delivery],
  };
}

export async function deliver(access: ThreadAccess, thread: ThreadView, message: ThreadMessage): Promise<Json> {
  const { delivery, turn_id, item, position, warnings } = await access.send(thread, message);
  const queued = item && { position, queueDepth: position, item: queuedView(thread, item) };
  return { ...deliveryView(thread, delivery, turn_id), ...queued, warnings };
}

export function annotateTurnTool(access: ThreadAccess): ToolAnnotations {
  return { readOnlyHint: false, destructiveHint: access.policy.allowWrite, openWorldHint: true };
}

export function startingTools(access: ThreadAccess): McpTool[] {
  const annotations = annotateTurnTool(access);
  return [
    jsonTool({
      name: "super_agents_start_turn",
      title: "Send a thread a message",
      description: `Starts a thread's next turn. If one is running, the message joins that turn instead, and the result \
says steered. Settings hold for later turns too, except for mode.`,
      input: { ...namedQuery, prompt, ...policy },
      annotations,
      run(given) {
        const thread = findThread(access, given);
        const settings = parseSettings(given, thread.settings);
        return deliver(access, thread, { prompt: given.prompt, settings, ifBusy: "steer" });
      },
    }),
    jsonTool({
      name: "super_agents_steer",
      title: "Correct a running turn",
      description: `Adds a correction to a thread's running turn, or starts a turn if none is running. With turnId, it \
reaches that turn or fails. After an error, nothing has been delivered. A live Claude session from a terminal gets it \
in its inbox, which confirms nothing: do not send it twice.`,
      input: { ...namedQuery, prompt, interruptCurrentWork: flag.describe("Stop what it is doing first.") },
      annotations,
      async run(given) {
        const session = findSession(access, given);
        if (session) {
          const delivery = await access.steerSession(session, given.prompt, given.interruptCurrentWork ?? false);
          return { ...identifyThread(session), steered: true, ...delivery };
        }
        const ifBusy = given.interruptCurrentWork ? "interrupt" : "steer";
        const { prompt, turnId } = given;
        return deliver(access, findThread(access, given), { prompt, settings: {}, ifBusy, turnId });
      },
    }),
    jsonTool({
      name: "super_agents_queue_turn",
      title: "Queue a turn",
      description:
        "Adds a turn to run after the thread's running and queued ones. On a thread at rest it starts at once.",
      input: { ...query, prompt, agentName: text.describe("Ignored: a thread keeps its first."), ...policy },
      annotations,
      run(given) {
        const thread = findThread(access, given);
        const settings = parseSettings(given, thread.settings);
        return deliver(access, thread, { prompt: given.prompt, settings, ifBusy: "queue" });
      },
    }),
    jsonTool({
      name: "super_agents_resume",
      title: "Resume a thread",
      description: "Restarts a queue that a crash or a shutdown left behind. A new turn needs no resuming first.",
      input: { ...namedQuery, ...detail },
      annotations,
      async run(given) {
        const thread = await access.resume(findThread(access, { prefer: "latest_any", ...given }));
        return withFields(threadViews(thread), given);
      },
    }),
  ];
}
