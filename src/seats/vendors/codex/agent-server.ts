import * as z from "zod";
import { readErrorMessage } from "../../../base/errors.js";
import { whenAborted, within } from "../../../process/output.js";
import { RpcError, RpcPeer } from "../../../process/rpc.js";
import type { Failed, TerminalEvent } from "../../events.js";
import { failureFrom } from "../../parsing/failure.js";
import { failed } from "../../seat-error.js";
import type { Link } from "../../session/driver.js";
import type { ServerTask } from "../vendor.js";
import { launchSuitsServer, settingsSchema, settingsSuitServer } from "./agent-route.js";
import { AgentServerTurn } from "./agent-server-turn.js";
import { initialize } from "./handshake.js";
import { SANDBOXES } from "./sandboxes.js";

/** How long Codex gets to end its commands and report what they wrote. */
const STOP_LIMIT_MS = 2000;

const openedSchema = z.object({ thread: z.object({ id: z.string() }) });

/** Resolves with the thread's id, or with nothing if the server must not have the task. */
async function openThread(peer: RpcPeer, task: ServerTask): Promise<string | undefined> {
  const { seat, workspace, access, resume, fork } = task;
  await initialize(peer);
  const settings = settingsSchema.parse(await peer.request("config/read", { cwd: workspace, includeLayers: true }));
  if (!settingsSuitServer(settings)) return undefined;
  const thread = { model: seat.model, approvalPolicy: "never", sandbox: SANDBOXES[access] };
  // A new thread works in the server's folder. Naming that folder would make Codex trust the project for good.
  if (!resume) return openedSchema.parse(await peer.request("thread/start", thread)).thread.id;
  // Unless they are named, a thread keeps the model and provider that it began with.
  const { model, model_provider: modelProvider } = settings.config;
  const resumed = {
    ...thread,
    model: seat.model ?? model,
    modelProvider,
    threadId: resume,
    cwd: workspace,
    excludeTurns: true,
  };
  const opened = await peer.request(fork ? "thread/fork" : "thread/resume", resumed);
  return openedSchema.parse(opened).thread.id;
}

async function runTask(
  link: Link,
  prompt: string,
  task: ServerTask,
  stopped: Promise<Failed>,
): Promise<TerminalEvent | undefined> {
  let turn: AgentServerTurn | undefined;
  const early: [string, unknown][] = [];
  const peer = new RpcPeer(link.send, {
    onRequest: (method) => Promise.reject(new RpcError(`SuperBrain does not answer ${method}.`)),
    onNotification: (method, params) => (turn ? turn.accept(method, params) : early.push([method, params])),
  });
  link.listen((message) => peer.accept(message));
  void link.ended.then(({ error }) => peer.lose(new Error(error.message)));

  // No model has been called yet, so whatever is wrong can be left for `codex exec` to meet and explain.
  const threadId = await Promise.race([openThread(peer, task).catch(() => undefined), stopped]);
  if (typeof threadId !== "string") return threadId;

  const running = new AgentServerTurn(threadId, task);
  turn = running;
  for (const [method, params] of early) running.accept(method, params);
  const { outputSchema, seat } = task;
  const request = { threadId, input: [{ type: "text", text: prompt }], effort: seat.effort, outputSchema };
  const answered = peer.request("turn/start", request).then(
    () => running.ended,
    (error: unknown) => failureFrom(readErrorMessage(error), "provider_error"),
  );
  const failure = await Promise.race([link.ended, stopped, answered]);

  // Neither an interrupt nor the end of a turn ends its commands, and only an ended one reports all that it wrote.
  const endCommands = async (): Promise<void> => {
    if (running.id) await peer.request("turn/interrupt", { threadId, turnId: running.id }).catch(() => {});
    if (running.hasCommands) await peer.request("thread/backgroundTerminals/clean", { threadId }).catch(() => {});
    await running.commandsEnded();
  };
  await within(STOP_LIMIT_MS, Promise.race([endCommands(), link.ended]));
  return running.finish(failure);
}

/** `codex app-server`, which unlike `codex exec` reports a command's output as it comes. */
export async function runOnServer(task: ServerTask): Promise<TerminalEvent | undefined> {
  if (!(await launchSuitsServer(task))) return undefined;
  const { link, prompt } = task.startServer();
  const { aborted, release } = whenAborted(task.signal);
  const stopped = aborted.then(() => failed("cancelled", "It was stopped."));
  try {
    const ending = await runTask(link, prompt, task, stopped);
    // The protocol's lines are left out: they hold output in pieces, in which no masker would find a secret.
    return ending && { ...ending, raw: { stdout: "", stderr: link.noise() } };
  } finally {
    release();
    await link.close();
  }
}
