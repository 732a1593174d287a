import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { VERSION } from "../../base/version.js";
import { RpcError } from "../../process/rpc.js";
import { acquireLock, type Lock } from "../../runs/lock.js";
import { makePrivateFolder, writeAtomically } from "../../runs/private-file.js";
import { secondsSchema } from "../../seats/schemas/common.js";
import { type Operation, type ParamsOf, peerOver, type ResultOf, SCHEMAS } from "../protocol.js";
import { cardPath, lockFolder, type OwnerCard, readCard } from "../state/owner-card.js";
import { Registry } from "../state/registry.js";
import { type Address, listenPrivately } from "./address.js";
import { SeatLease } from "./seat-lease.js";
import { submit } from "./submit.js";
import { LiveThreads } from "./threads.js";

const DEFAULT_IDLE_S = 300;
/** With no program to keep warm, the owner stays only for the commands that tend to follow each other. */
const LINGER_MS = 3000;
const CARD_CHECK_MS = 2000;

type Handlers = { [Name in Operation]: (params: ParamsOf<Name>) => Promise<ResultOf<Name>> };

export function isNewer(version: string, than: string): boolean {
  const release = (text: string): string => text.replace(/-.*/, "");
  const order = release(version).localeCompare(release(than), "en", { numeric: true });
  return order > 0 || (order === 0 && than.includes("-") && !version.includes("-"));
}

function isOperation(name: string): name is Operation {
  return Object.hasOwn(SCHEMAS, name);
}

function dispatch<Name extends Operation>(handlers: Handlers, name: Name, params: unknown): Promise<ResultOf<Name>> {
  const parsed = SCHEMAS[name].params.safeParse(params);
  if (parsed.success) return handlers[name](parsed.data);
  throw outdated();
}

function outdated(): UsageError {
  return new UsageError(
    "busy",
    `SuperBrain ${VERSION} holds the threads, and does not understand this request.`,
    "Try again when its turns have ended, or end them with: superbrain thread shutdown",
  );
}

/** The one process that holds a state folder's live threads. */
export class Owner {
  /** Resolves once it has let go of everything. */
  readonly stopped: Promise<void>;
  private markStopped = (): void => {};
  private stopping: Promise<void> | undefined;
  private readonly token = randomBytes(24).toString("hex");
  private readonly server = createServer((socket) => this.serve(socket));
  private readonly clients = new Set<Socket>();
  private readonly registry: Registry;
  private readonly threads: LiveThreads;
  private readonly idleMs: number;
  private address: Address | undefined;
  private superseded = false;
  private idleTimer: NodeJS.Timeout | undefined;

  private constructor(
    private readonly host: Host,
    private readonly lock: Lock,
  ) {
    this.stopped = new Promise((resolve) => {
      this.markStopped = resolve;
    });
    this.idleMs = secondsSchema.catch(DEFAULT_IDLE_S).parse(Number(host.env.SUPERBRAIN_THREAD_IDLE_S)) * 1000;
    this.registry = new Registry(host);
    this.threads = new LiveThreads({
      host,
      registry: this.registry,
      idleMs: this.idleMs,
      onQuieter: () => this.reconsider(),
    });
  }

  /** Makes this process the owner of the state folder's threads, unless there is one already. */
  static async start(host: Host): Promise<Owner | undefined> {
    makePrivateFolder(lockFolder(host));
    const lock = acquireLock(lockFolder(host));
    if (!lock) return undefined;
    try {
      const owner = new Owner(host, lock);
      await owner.listen();
      return owner;
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  stop(): Promise<void> {
    this.stopping ??= this.windDown().finally(() => {
      this.lock.release();
      this.markStopped();
    });
    return this.stopping;
  }

  private async listen(): Promise<void> {
    this.address = await listenPrivately(this.server, this.host);
    const card: OwnerCard = {
      format: 1,
      version: VERSION,
      pid: process.pid,
      address: this.address.path,
      token: this.token,
    };
    writeAtomically(cardPath(this.host), JSON.stringify(card));
    // If the state folder is deleted, nobody can reach us again.
    setInterval(() => this.holdsFolder() || this.stop(), CARD_CHECK_MS).unref();
    // The caller that started us may be slow to connect.
    this.idleTimer = setTimeout(() => this.reconsider(), LINGER_MS);
  }

  private holdsFolder(): boolean {
    return readCard(this.host)?.token === this.token;
  }

  private async windDown(): Promise<void> {
    clearTimeout(this.idleTimer);
    this.server.close();
    await this.threads.stopAll();
    this.address?.remove();
    if (!this.holdsFolder()) return;
    await this.registry.close();
    rmSync(cardPath(this.host), { force: true });
  }

  private get isBusy(): boolean {
    return this.clients.size > 0 || this.threads.runningCount > 0;
  }

  private reconsider(): void {
    clearTimeout(this.idleTimer);
    if (this.isBusy || this.stopping) return;
    if (this.superseded) void this.stop();
    else if (!this.threads.holdsPrograms)
      this.idleTimer = setTimeout(() => this.stop(), Math.min(LINGER_MS, this.idleMs));
  }

  private serve(socket: Socket): void {
    const peer = peerOver(socket, {
      onRequest: async (method, params) => {
        try {
          if (method !== "hello" && !this.clients.has(socket)) throw new Error("Say hello first.");
          if (method !== "hello" && this.stopping) throw new Error("it is shutting down");
          if (!isOperation(method)) throw outdated();
          return await dispatch(handlers, method, params);
        } catch (error) {
          throw error instanceof UsageError
            ? new RpcError(error.message, { code: error.code, hint: error.hint, mcp_hint: error.hints.mcp })
            : error;
        }
      },
    });
    const lease = new SeatLease((event) => peer.notify("event", event));
    const handlers = this.createHandlers(socket, lease);
    socket.on("close", async () => {
      await lease.leave();
      if (this.clients.delete(socket)) this.reconsider();
    });
  }

  /** A newer version is served until the running turns have ended, and then gets to start an owner of its own. */
  private welcome(socket: Socket, { token, version }: ParamsOf<"hello">): ResultOf<"hello"> {
    if (token !== this.token) throw new Error("The token is wrong.");
    this.superseded ||= isNewer(version, VERSION);
    this.reconsider();
    if (this.stopping) return { leaving: true };
    clearTimeout(this.idleTimer);
    this.clients.add(socket);
    return { leaving: false };
  }

  private createHandlers(socket: Socket, lease: SeatLease): Handlers {
    const { threads, registry } = this;
    const done = async (work: unknown): Promise<Record<string, never>> => {
      await work;
      return {};
    };
    return {
      hello: async (params) => this.welcome(socket, params),
      create: async (params) => ({ thread_id: threads.create(params) }),
      create_extended: async (params) => ({ thread_id: threads.create(params) }),
      remove: (params) => done(threads.remove(params)),
      configure: ({ thread_id, settings }) => done(threads.get(thread_id).configure(settings)),
      update: (params) => done(threads.update(params)),
      tag_report: (report) => done(registry.record({ type: "report_tagged", report })),
      submit: (params) => submit(threads.get(params.thread_id), registry, params),
      resume: ({ thread_id, caller }) => done(threads.get(thread_id).drain(caller)),
      unqueue: (params) => done(threads.unqueue(params)),
      cancel: async (params) => ({ turn_id: await threads.cancel(params) }),
      answer: (params) => done(threads.answer(params)),
      seat_turn: (params) => lease.turn(threads.get(params.thread_id), params),
      seat_stop: () => done(lease.stop()),
      seat_leave: () => done(lease.leave()),
      shutdown: async () => {
        const cancelled = threads.runningCount;
        await this.stop();
        return { cancelled };
      },
    };
  }
}
