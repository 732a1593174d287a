import * as z from "zod";
import { readErrorMessage } from "../base/errors.js";

const messageSchema = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string(), data: z.unknown().optional() }).optional(),
});

const INTERNAL_ERROR = -32603;

/** The other side's refusal of a request. */
export class RpcError extends Error {
  constructor(
    message: string,
    readonly data?: unknown,
  ) {
    super(message);
  }
}

export interface RpcHandlers {
  onRequest?(method: string, params: unknown, id: string | number): Promise<unknown>;
  onNotification?(method: string, params: unknown): void;
}

/** One end of a JSON-RPC exchange without the `jsonrpc` field, as Codex speaks it. Either end may make requests. */
export class RpcPeer {
  private lastId = 0;
  private readonly open = new Map<string | number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private lost: Error | undefined;

  constructor(
    private readonly send: (message: object) => void,
    private readonly handlers: RpcHandlers,
  ) {}

  request(method: string, params: unknown): Promise<unknown> {
    if (this.lost) return Promise.reject(this.lost);
    return new Promise((resolve, reject) => {
      this.open.set(++this.lastId, { resolve, reject });
      this.send({ id: this.lastId, method, params });
    });
  }

  notify(method: string, params?: unknown): void {
    this.send({ method, params });
  }

  accept(value: unknown): void {
    const message = messageSchema.safeParse(value).data;
    if (!message) return;
    const { id, method, params, result, error } = message;
    // Each end numbers its own requests, from 0 on, so only `method` tells a request from a reply.
    if (method !== undefined) {
      if (id === undefined) this.handlers.onNotification?.(method, params);
      else void this.serve(method, params, id);
    } else if (id !== undefined) {
      if (error) this.open.get(id)?.reject(new RpcError(error.message, error.data));
      else this.open.get(id)?.resolve(result);
      this.open.delete(id);
    }
  }

  /** Rejects every open and later request. */
  lose(reason: Error): void {
    this.lost ??= reason;
    for (const { reject } of this.open.values()) reject(this.lost);
    this.open.clear();
  }

  private async serve(method: string, params: unknown, id: string | number): Promise<void> {
    try {
      this.send({ id, result: (await this.handlers.onRequest?.(method, params, id)) ?? {} });
    } catch (error) {
      const data = error instanceof RpcError ? error.data : undefined;
      this.send({ id, error: { code: INTERNAL_ERROR, message: readErrorMessage(error), data } });
    }
  }
}
