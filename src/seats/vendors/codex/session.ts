import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { readClock } from "../../../base/clock.js";
import { readErrorMessage } from "../../../base/errors.js";
import { RpcPeer } from "../../../process/rpc.js";
import type { TerminalEvent } from "../../events.js";
import type { TurnImage } from "../../images.js";
import { lenient } from "../../parsing/content.js";
import type { Link, Session, SessionOptions } from "../../session/driver.js";
import type { Sandbox } from "../../session/thread.js";
import { isTerminal } from "../../terminal-event.js";
import { initialize } from "./handshake.js";
import { buildConfig } from "./session-config.js";
import { readCodexRequest } from "./session-requests.js";
import { CodexTurn } from "./session-turn.js";
import { CodexUsage } from "./usage.js";

const openedSchema = z.object({
  thread: z.object({ id: z.string(), status: lenient(z.object({ type: z.string() })) }),
  model: lenient(z.string()),
  reasoningEffort: lenient(z.string()),
});
const withId = z.object({ id: z.string() });
const addressSchema = z.object({
  threadId: z.string(),
  turnId: lenient(z.string()),
  turn: lenient(withId),
  requestId: lenient(z.union([z.string(), z.number()])),
});

const SANDBOX_POLICIES: Record<Sandbox, string> = {
  "read-only": "readOnly",
  "workspace-write": "workspaceWrite",
  "danger-full-access": "dangerFullAccess",
};

const POLL_MS = 50;
const HANDOVER_LIMIT_MS = 8000;

interface CodexExchange {
  turn: CodexTurn;
  /** Known once the server has begun the turn; until then it can be neither steered nor interrupted. */
  id?: string;
  /** Resolves with `id`, or with nothing if the turn is refused. */
  begun: Promise<string | undefined>;
  /** Set by an interrupt. Resolves once the turn's commands have been ended. */
  stopped?: Promise<void>;
  begin(id?: string): void;
  end(ending: TerminalEvent): void;
}

class CodexSession implements Session {
  id = "";
  model: string | undefined;
  private effort: string | undefined;
  private readonly peer: RpcPeer;
  private readonly usage = new CodexUsage();
  private running: CodexExchange | undefined;
  private readonly asking = new Map<string | number, AbortController>();

  constructor(
    link: Link,
    private readonly options: SessionOptions,
  ) {
    this.peer = new RpcPeer(link.send, {
      onRequest: (method, params, id) => this.answer(method, params, id),
      onNotification: (method, params) => this.receive(method, params),
    });
    link.listen((message) => this.peer.accept(message));
  }

  async open(): Promise<Session> {
    const { host, settings, resume, fork, name } = this.options;
    await initialize(this.peer);
    const thread = {
      cwd: host.cwd,
      sandbox: settings.sandbox,
      developerInstructions: settings.instructions,
      config: buildConfig(this.options),
      ...this.policy(),
    };
    const opened = openedSchema.parse(
      await (resume ? this.resume({ ...thread, threadId: resume }) : this.peer.request("thread/start", thread)),
    );
    this.id = opened.thread.id;
    this.model = settings.model ?? opened.model;
    this.effort = settings.effort ?? opened.reasoningEffort;
    // A name is only a courtesy to Codex's own list, so the thread neither waits for it nor fails without it.
    if (name && (fork || !resume)) this.peer.request("thread/name/set", { threadId: this.id, name }).catch(() => {});
    if (opened.thread.status?.type === "active") await this.stopOrphanedTurn();
    return this;
  }

  exchange(text: string, images?: readonly TurnImage[]): Promise<TerminalEvent> {
    const { settings, resume } = this.options;
    const mode = {
      mode: settings.plan ? "plan" : "default",
      settings: { model: this.model, reasoning_effort: this.effort ?? null, developer_instructions: null },
    };
    let begin = (_id?: string): void => {};
    const begun = new Promise<string | undefined>((resolve) => {
      begin = resolve;
    });
    return new Promise<TerminalEvent>((end, fail) => {
      this.running = { turn: new CodexTurn(), begun, begin, end };
      const turn = {
        ...this.message(text, images),
        ...this.policy(),
        effort: settings.effort,
        // A shared server that still has the thread loaded ignores what thread/resume asks for.
        ...(resume && { sandboxPolicy: { type: SANDBOX_POLICIES[settings.sandbox] } }),
        ...((resume || settings.plan) && { collaborationMode: mode }),
      };
      this.peer.request("turn/start", turn).catch(fail);
    }).finally(async () => {
      begin();
      const stopped = this.running?.stopped;
      this.running = undefined;
      await stopped;
    });
  }

  async steer(text: string): Promise<boolean> {
    const expectedTurnId = await this.running?.begun;
    if (expectedTurnId === undefined) return false;
    return this.peer.request("turn/steer", { ...this.message(text), expectedTurnId }).then(
      () => true,
      () => false,
    );
  }

  interrupt(): void {
    const { running } = this;
    if (running) running.stopped ??= running.begun.then((id) => this.interruptTurn(id));
  }

  /** After a crash, the server that held the thread takes a moment to go. */
  private async resume(params: object): Promise<unknown> {
    for (const deadline = readClock() + HANDOVER_LIMIT_MS; ; await sleep(POLL_MS)) {
      try {
        return await this.peer.request(this.options.fork ? "thread/fork" : "thread/resume", {
          ...params,
          excludeTurns: true,
        });
      } catch (error) {
        if (!/active writer/.test(readErrorMessage(error)) || readClock() > deadline) throw error;
      }
    }
  }

  private async interruptTurn(turnId: string | undefined): Promise<void> {
    if (turnId === undefined) return;
    // The server refuses if the turn has just ended, which is all that was wanted.
    await this.peer.request("turn/interrupt", { threadId: this.id, turnId }).catch(() => {});
    // An interrupt leaves the turn's commands running in the background. An older server lacks this method.
    await this.peer.request("thread/backgroundTerminals/clean", { threadId: this.id }).catch(() => {});
  }

  /** A shared server goes on with a turn whose client died, and would add our next message to it. */
  private async stopOrphanedTurn(): Promise<void> {
    const page = await this.peer.request("thread/turns/list", { threadId: this.id, limit: 1 });
    const [latest] = z.object({ data: z.array(withId) }).parse(page).data;
    await this.interruptTurn(latest?.id);
  }

  private message(text: string, images: readonly TurnImage[] = []): object {
    const urls = images.map(({ media_type, data }) => ({ type: "image", url: `data:${media_type};base64,${data}` }));
    return { threadId: this.id, input: [...urls, { type: "text", text }] };
  }

  /** The reviewer is named because the user's config may hand approvals to a model. */
  private policy(): object {
    const { model, approvals, service_tier } = this.options.settings;
    return { model, approvalPolicy: approvals, approvalsReviewer: "user", serviceTier: service_tier };
  }

  private receive(method: string, params: unknown): void {
    const address = addressSchema.safeParse(params).data;
    if (method === "serverRequest/resolved") this.asking.get(address?.requestId ?? "")?.abort();
    const { running } = this;
    // The count of a resumed or forked thread can overtake the reply that gives us its id.
    if (!address || (this.id !== "" && address.threadId !== this.id)) return;
    if (method === "thread/tokenUsage/updated") this.usage.update(params);
    if (!running) return;
    const turnId = address.turnId ?? address.turn?.id;
    if (method === "turn/started" && running.id === undefined && turnId !== undefined) {
      running.id = turnId;
      running.begin(turnId);
      this.usage.beginTurn();
    }
    if (turnId !== running.id) return;
    for (const event of running.turn.accept(method, params)) {
      if (isTerminal(event)) running.end({ ...event, usage: this.usage.ofTurn() });
      else this.options.listener.emit(event);
    }
  }

  private async answer(method: string, params: unknown, id: string | number): Promise<object> {
    const asked = readCodexRequest(method, params, (itemId) => this.running?.turn.changes.get(itemId));
    if (!asked) throw new Error(`SuperBrain does not answer ${method}.`);
    const withdrawal = new AbortController();
    this.asking.set(id, withdrawal);
    const reply = await this.options.listener.ask(asked.request, withdrawal.signal);
    this.asking.delete(id);
    return asked.buildResult(reply);
  }
}

/** `codex app-server`. */
export function openCodex(link: Link, options: SessionOptions): Promise<Session> {
  return new CodexSession(link, options).open();
}
