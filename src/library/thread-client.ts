import * as z from "zod";
import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { checkFields, runControls } from "../config/library-options.js";
import type { Surroundings } from "../seats/agent.js";
import { THREAD_STATUSES, threadSettingsSchema } from "../seats/session/thread.js";
import { cancelTurn, shutDownThreads, unqueueTurn, waitForThread } from "../threads/client/control.js";
import { labelThread } from "../threads/client/labels.js";
import { listThreads, mergeListings, readThread, threadStatus } from "../threads/client/reading.js";
import { removeThread } from "../threads/client/removal.js";
import { answerInWords } from "../threads/client/replies.js";
import { pickSettings } from "../threads/client/settings.js";
import { startThread } from "../threads/client/start.js";
import { type SendOptions, sendToThread } from "../threads/client/turns.js";
import { findNamedSession, listSessions, readSession, steerSession } from "../threads/terminal/sessions.js";
import { checkOptions, checkText } from "./host.js";
import type { Threads, TurnOptions, TurnReceipt } from "./thread-types.js";

const text = z.string().min(1).optional();
const texts = z.array(z.string()).optional();
const flag = z.boolean().optional();
const count = z.int().positive().optional();

const { request_timeout_s: requestTimeout, service_tier, ...settingFields } = threadSettingsSchema.shape;
const turnFields = { ...settingFields, requestTimeout, files: texts };
const startFields = {
  backend: text,
  config: text,
  endpoint: text,
  tags: texts,
  worktree: flag,
  fork: text,
  cliArgs: texts,
  settingsFile: text,
};
const queryFields = {
  status: z.enum(THREAD_STATUSES).optional(),
  backend: text,
  tag: text,
  here: flag,
  all: flag,
  limit: count,
};

function checkCall(thread: string, options: Surroundings, fields?: Record<string, z.ZodType>): Host {
  checkText(thread, "The thread");
  return checkOptions(options, fields);
}

async function deliver(
  thread: string,
  prompt: string,
  ifBusy: SendOptions["ifBusy"],
  options: TurnOptions,
): Promise<TurnReceipt> {
  const host = checkCall(thread, options, turnFields);
  checkText(prompt, "The prompt");
  const { files } = options;
  const session = findNamedSession(thread, host);
  if (!session) return sendToThread(thread, prompt, { ifBusy, files, settings: pickSettings(options) }, host);
  if (ifBusy !== "steer" && ifBusy !== "interrupt") {
    const hint = `Go on with a copy of it: start a thread with fork: "${session.id}".`;
    throw new UsageError("unsupported", `"${session.name}" is a session from a terminal, not a thread.`, hint);
  }
  const receipt = await steerSession(session, prompt, { files, interrupt: ifBusy === "interrupt" }, host);
  return { ...receipt, thread_id: session.id };
}

export const client: Threads = {
  async start(name, prompt, options = {}) {
    const host = checkCall(name, options, { ...turnFields, ...startFields });
    if (prompt !== undefined) checkText(prompt, "The prompt");
    const cwd = options.cwd === undefined ? undefined : host.cwd;
    const { thread, ...receipt } = await startThread(
      { ...options, name, prompt, cwd, settings: pickSettings(options) },
      host,
    );
    return { ...thread, ...receipt };
  },
  send: (thread, prompt, options = {}) => deliver(thread, prompt, "refuse", options),
  queue: (thread, prompt, options = {}) => deliver(thread, prompt, "queue", options),
  steer: (thread, prompt, { interrupt, ...options } = {}) =>
    deliver(thread, prompt, interrupt ? "interrupt" : "steer", options),
  async wait(thread, options = {}) {
    const host = checkCall(thread, options, { signal: runControls.signal, timeout: z.number().min(0).optional() });
    return (await waitForThread(thread, { timeoutS: options.timeout, signal: options.signal }, host)).thread;
  },
  async status(thread, options = {}) {
    const host = checkCall(thread, options);
    const session = findNamedSession(thread, host);
    return session ? readSession(session, {}, host).thread : threadStatus(thread, host);
  },
  async read(thread, options = {}) {
    const host = checkCall(thread, options, { turn: text, last: count });
    const wanted = { turnId: options.turn, last: options.last, events: true };
    const session = findNamedSession(thread, host);
    const found = session ? readSession(session, wanted, host) : readThread(thread, wanted, host);
    return { ...found.thread, turns: found.turns };
  },
  async list(query = {}) {
    const host = checkOptions(query, queryFields);
    const { status, backend, tag, here, all, limit } = query;
    const filter = { status, backend, tag, limit, cwd: here ? host.cwd : undefined };
    const listings = [listThreads(filter, host), all ? listSessions(filter, host) : []];
    return mergeListings(listings, limit ?? Number.POSITIVE_INFINITY);
  },
  async answer(target, reply, options = {}) {
    checkFields({ reply: z.union([z.string(), z.array(z.string())]) }, { reply }, "The answer");
    return (await answerInWords(target, [reply].flat(), checkCall(target, options))).request;
  },
  cancel: (thread, options = {}) => cancelTurn(thread, {}, checkCall(thread, options)),
  unqueue: (thread, item, options = {}) => unqueueTurn(thread, item, checkCall(thread, options)),
  rename: async (thread, name, options = {}) =>
    (await labelThread(thread, { name: checkText(name, "The name") }, checkCall(thread, options))).thread,
  remove: (thread, options = {}) => removeThread(thread, options, checkCall(thread, options, { force: flag })),
  shutdown: (options = {}) => shutDownThreads(checkOptions(options)),
};
