import { UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import type { GivenSettings, ThreadSettings, ThreadView } from "../../seats/session/thread.js";
import { type ExtraModels, loadThreadBackend, resolveModel, withExtraModels } from "../choice.js";
import { askOwner } from "../connection.js";
import type { Delivery } from "../protocol.js";
import type { ThreadRecord } from "../state/journal.js";
import { findThread, type ThreadReference } from "../state/lookup.js";
import { type Attachments, attachFiles } from "./attachments.js";
import { checkedSettings, checkPrompt, refuseInsideSeat } from "./checks.js";
import { threadStatus } from "./reading.js";

export type { Delivery };

export interface SendOptions extends Attachments, ExtraModels {
  settings?: GivenSettings | undefined;
  /** What to do while a turn is running. On an idle thread, each of these starts a turn. */
  ifBusy?: "refuse" | "queue" | "steer" | "interrupt" | undefined;
  /** Refuses unless this is the running turn. */
  turnId?: string | undefined;
  /** The turn fails if one of these paths exists when it begins. */
  barred?: string[] | undefined;
  /** The routine that sends the turn. */
  routine?: string | undefined;
}

function checkChanges(record: ThreadRecord, { settings: given = {}, models }: SendOptions, host: Host): ThreadSettings {
  const { backend, config } = loadThreadBackend(record, host);
  const model =
    given.model === undefined ? undefined : resolveModel(backend, given.model, withExtraModels(config, models));
  const settings = checkedSettings({ ...given, model }, backend, host);
  if (record.seat && ((settings.sandbox ?? "read-only") !== "read-only" || settings.plan)) {
    throw new UsageError(
      "unsupported",
      "A seat's thread stays as isolated as its seat.",
      "Start a new thread for work that needs tools.",
    );
  }
  return settings;
}

/** Returns as soon as the message has been taken. */
export async function sendToThread(
  reference: ThreadReference,
  prompt: string,
  options: SendOptions,
  host: Host,
): Promise<Delivery> {
  refuseInsideSeat(host);
  checkPrompt(prompt);
  const { record } = findThread(host, reference);
  const settings = checkChanges(record, options, host);
  const message = await attachFiles(prompt, options, host);
  const delivery = await askOwner(host, "submit", {
    thread_id: record.id,
    prompt: message.prompt,
    settings,
    if_busy: options.ifBusy ?? "refuse",
    turn_id: options.turnId,
    caller: { ...loadThreadBackend(record, host).caller, barred: options.barred, routine: options.routine },
  });
  return { ...delivery, warnings: [...message.warnings, ...delivery.warnings] };
}

/** Changes the settings for later turns, and starts none. */
export async function configureThread(
  reference: ThreadReference,
  options: Pick<SendOptions, "settings" | "models">,
  host: Host,
): Promise<void> {
  const { record } = findThread(host, reference);
  await askOwner(host, "configure", { thread_id: record.id, settings: checkChanges(record, options, host) });
}

/** Lets a queue that outlived its owner run on, with this caller's environment. Otherwise it changes nothing. */
export async function resumeThread(reference: ThreadReference, host: Host): Promise<ThreadView> {
  const { record, queue } = findThread(host, reference);
  if (queue.length > 0) {
    refuseInsideSeat(host);
    await askOwner(host, "resume", { thread_id: record.id, caller: loadThreadBackend(record, host).caller });
  }
  return threadStatus(record.id, host);
}
