import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { TerminalEvent } from "../../events.js";
import { buildImageBlock, type TurnImage } from "../../images.js";
import { lenient } from "../../parsing/content.js";
import type { Parser } from "../../parsing/parser.js";
import { type Link, type Session, SessionError, type SessionOptions } from "../../session/driver.js";
import { addSpending } from "../../session/spending.js";
import { createClaudeParser } from "./parser.js";
import { readClaudeRequest } from "./session-requests.js";

const controlSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("control_request"), request_id: z.string(), request: z.unknown() }),
  z.object({ type: z.literal("control_cancel_request"), request_id: z.string() }),
  z.object({ type: z.literal("control_response"), response: z.object({ request_id: lenient(z.string()) }) }),
  z.object({ type: z.literal("user"), isReplay: z.literal(true), uuid: z.string() }),
]);

const HANDSHAKE = "initialize";

interface ClaudeExchange {
  /** Corrections that Claude has not yet taken up. One that misses the running reply gets a result of its own. */
  unread: Set<string>;
  earlier?: TerminalEvent;
  wrote?: boolean;
  interrupted?: boolean;
  end(ending: TerminalEvent): void;
}

class ClaudeSession implements Session {
  readonly model = undefined;
  private parser: Parser = createClaudeParser();
  private running: ClaudeExchange | undefined;
  private opening: { resolve(session: Session): void; reject(error: Error): void } | undefined;
  /** Claude reports a running total, which a resumed conversation carries on from a point that we do not know. */
  private costSoFar: number | undefined;
  private readonly asking = new Map<string, AbortController>();

  constructor(
    private readonly link: Link,
    readonly id: string,
    private readonly options: SessionOptions,
  ) {
    this.costSoFar = options.resume === undefined ? 0 : undefined;
    link.listen((message) => this.receive(message));
  }

  /** The handshake shows a rejected option or a lost conversation before any prompt has been handed over. */
  open(): Promise<Session> {
    return new Promise((resolve, reject) => {
      this.opening = { resolve, reject };
      const request = { subtype: "initialize", appendSystemPrompt: this.options.settings.instructions || undefined };
      this.link.send({ type: "control_request", request_id: HANDSHAKE, request });
    });
  }

  exchange(text: string, images: readonly TurnImage[] = []): Promise<TerminalEvent> {
    return new Promise((end) => {
      this.parser = createClaudeParser();
      this.running = { unread: new Set(), end };
      this.sendMessage(images.length > 0 ? [...images.map(buildImageBlock), { type: "text", text }] : text);
    });
  }

  async steer(text: string): Promise<boolean> {
    this.running?.unread.add(this.sendMessage(text));
    return this.running !== undefined;
  }

  interrupt(): void {
    if (!this.running) return;
    this.running.interrupted = true;
    this.link.send({ type: "control_request", request_id: randomUUID(), request: { subtype: "interrupt" } });
  }

  private sendMessage(content: string | object[]): string {
    const uuid = randomUUID();
    this.link.send({ type: "user", uuid, message: { role: "user", content } });
    return uuid;
  }

  private receive(message: unknown): void {
    const control = controlSchema.safeParse(message).data;
    if (!control) this.read(message);
    else if (control.type === "control_request") void this.answer(control.request_id, control.request);
    else if (control.type === "control_cancel_request") this.asking.get(control.request_id)?.abort();
    else if (control.type === "user") this.running?.unread.delete(control.uuid);
    else if (control.response.request_id === HANDSHAKE) this.opening?.resolve(this);
  }

  private read(message: unknown): void {
    const { running } = this;
    for (const event of this.parser.accept?.(message) ?? []) {
      if (!running) break;
      // An interrupt stops only what has begun, and leaves Claude's own queue to run.
      if (event.type === "started" && running.interrupted) this.interrupt();
      const startsAnother = event.type === "text" && running.wrote;
      running.wrote ||= event.type === "text";
      this.options.listener.emit(startsAnother ? { ...event, text: `\n\n${event.text}` } : event);
    }
    if (this.parser.ending() === "final") this.finishReply();
  }

  private finishReply(): void {
    const result = this.parser.finish({ code: undefined, stdout: "", stderr: "", stray: [] });
    this.parser = createClaudeParser();
    const total = result.cost_usd ?? this.costSoFar;
    const cost = Math.max(0, (total ?? 0) - (this.costSoFar ?? total ?? 0));
    this.costSoFar = total;
    const { running } = this;
    if (!running) {
      if (result.type === "failed") this.opening?.reject(new SessionError(result));
      return;
    }
    running.earlier = addSpending({ ...result, cost_usd: cost || undefined }, running.earlier);
    const [next] = running.unread;
    if (next !== undefined) {
      running.unread.delete(next);
      return;
    }
    this.running = undefined;
    running.end(running.earlier);
  }

  private async answer(id: string, request: unknown): Promise<void> {
    const respond = (body: object): void =>
      this.link.send({ type: "control_response", response: { request_id: id, ...body } });
    const asked = readClaudeRequest(request);
    if (!asked) return respond({ subtype: "error", error: "SuperBrain does not answer this request." });
    const withdrawal = new AbortController();
    this.asking.set(id, withdrawal);
    const reply = await this.options.listener.ask(asked.request, withdrawal.signal);
    this.asking.delete(id);
    respond({ subtype: "success", response: asked.buildResponse(reply) });
  }
}

/** Claude Code in stream-json mode. It is told the conversation's id by an argument. */
export function openClaude(link: Link, options: SessionOptions): Promise<Session> {
  return new ClaudeSession(link, (options.fork ? undefined : options.resume) ?? options.proposedId, options).open();
}
