import { UsageError } from "../../base/errors.js";
import { STEPS, wordHint } from "../../base/hint.js";
import { counted } from "../../base/text.js";
import { findBackend } from "../choice.js";
import { type Delivery, newId, type ParamsOf } from "../protocol.js";
import type { Registry } from "../state/registry.js";
import type { LiveThread, RunningTurn } from "./live-thread.js";

type Order = ParamsOf<"submit">;

export function runningTurn(thread: LiveThread, turnId: string | undefined): RunningTurn {
  const { running, stored } = thread;
  if (running && (turnId ?? running.turn.id) === running.turn.id) return running;
  const message =
    turnId === undefined ? `"${stored.record.name}" has no active turn.` : `Turn ${turnId} is not active.`;
  throw new UsageError("refused", message, wordHint`${STEPS.threadStatus} shows how it ended.`);
}

function checkSteerable({ stored: { record } }: LiveThread, { caller, if_busy, settings }: Order): void {
  if (Object.keys(settings).length > 0) {
    throw new UsageError("busy", "Settings cannot change in the middle of a turn.", "Queue the turn instead.");
  }
  if (if_busy === "interrupt" || findBackend(record.backend, { seats: [caller.definition] }).can.steer) return;
  throw new UsageError(
    "unsupported",
    `${record.backend} cannot take a correction while it works.`,
    "Add --interrupt to stop its work and correct it, or queue the message.",
  );
}

/** Starts, joins or queues a turn. What the agent is sent is what is stored: the prompt with its secrets masked. */
export async function submit(thread: LiveThread, registry: Registry, order: Order): Promise<Delivery> {
  const { thread_id, settings, if_busy, caller } = order;
  const { text: prompt, found } = thread.createCallerMasker(caller)(order.prompt);
  const warnings = found.map(({ kind, count }) => `Masked ${counted(count, "secret")} (${kind}) in the prompt.`);
  const steers = if_busy === "steer" || if_busy === "interrupt";
  if (order.turn_id !== undefined) runningTurn(thread, order.turn_id);

  const turn = thread.running?.turn;
  if (turn?.isOpen && steers) {
    checkSteerable(thread, order);
    await turn.steer(prompt, if_busy === "interrupt");
    return { delivery: "steered", thread_id, turn_id: turn.id, warnings };
  }
  if (turn?.isOpen && if_busy === "refuse") {
    throw new UsageError(
      "busy",
      `"${thread.stored.record.name}" is in the middle of a turn.`,
      "Correct that turn with thread steer, or add this one after it with thread queue.",
    );
  }

  thread.drain(caller);
  if (!thread.running) {
    const { turn, warning } = thread.begin({ prompt, settings, caller });
    return { delivery: "started", thread_id, turn_id: turn.id, warnings: warning ? [...warnings, warning] : warnings };
  }
  const item = { id: newId("q"), prompt, settings, queued_at: new Date().toISOString() };
  registry.record({ type: "turn_queued", thread_id, turn: item });
  thread.queuedBy.set(item.id, caller);
  return { delivery: "queued", thread_id, item, position: thread.stored.queue.length, warnings };
}
