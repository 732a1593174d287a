import { connect, type Socket } from "node:net";
import { parse } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readClock } from "../base/clock.js";
import { readErrorMessage, UsageError } from "../base/errors.js";
import { STEPS, wordHint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import { stateFolder } from "../base/state-folder.js";
import { VERSION } from "../base/version.js";
import { startInBackground } from "../process/background.js";
import { within } from "../process/output.js";
import { RpcError, type RpcPeer } from "../process/rpc.js";
import { type ProgressEvent, progressEventSchema } from "../seats/events.js";
import { type Operation, type ParamsOf, peerOver, type ResultOf, refusalSchema, SCHEMAS } from "./protocol.js";
import { type OwnerCard, ownerIsRunning, readCard } from "./state/owner-card.js";

const REPLY_LIMIT_MS = 30_000;
const POLL_MS = 25;
/** The owner serves every later caller too, so it gets nothing else of the first one's environment. */
const OWNER_VARIABLES = /^(PATH|SystemRoot|TMPDIR|TEMP|TMP|NODE_EXTRA_CA_CERTS|SUPERBRAIN_THREAD_IDLE_S)$/i;

function unreachable(pid: number | undefined, why: string): UsageError {
  return new UsageError(
    "busy",
    `The process that holds the threads${pid ? ` (${pid})` : ""} did not reply: ${why}.`,
    wordHint`Check ${STEPS.threadStatus} and try again. If that process is stuck, end it; threads survive that.`,
  );
}

export class OwnerConnection {
  onEvent: ((event: ProgressEvent) => void) | undefined;
  readonly closed: Promise<void>;
  private readonly socket: Socket;
  private readonly peer: RpcPeer;

  constructor(readonly card: OwnerCard) {
    this.socket = connect(card.address);
    this.closed = new Promise((resolve) => this.socket.on("close", () => resolve()));
    this.peer = peerOver(this.socket, {
      onNotification: (_method, params) => {
        const event = progressEventSchema.safeParse(params).data;
        if (event) this.onEvent?.(event);
      },
    });
  }

  get isOpen(): boolean {
    return !this.socket.destroyed;
  }

  /** Only a seat's turn may take as long as it likes; its caller has a time limit of its own. */
  async call<Name extends Operation>(name: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    try {
      const reply = this.peer.request(name, params);
      const result = await (name === "seat_turn" ? reply : within(REPLY_LIMIT_MS, reply));
      if (result === undefined) throw new Error(`nothing came within ${REPLY_LIMIT_MS / 1000} s`);
      return SCHEMAS[name].result.parse(result);
    } catch (error) {
      const refusal = error instanceof RpcError ? refusalSchema.safeParse(error.data).data : undefined;
      throw refusal
        ? new UsageError(refusal.code, readErrorMessage(error), {
            shell: refusal.hint,
            mcp: refusal.mcp_hint ?? refusal.hint,
          })
        : unreachable(this.card.pid, readErrorMessage(error));
    }
  }

  close(): void {
    this.socket.destroy();
  }
}

async function greet(card: OwnerCard | undefined): Promise<OwnerConnection | undefined> {
  if (!card) return undefined;
  const connection = new OwnerConnection(card);
  const welcome = await connection.call("hello", { token: card.token, version: VERSION }).catch(() => undefined);
  if (welcome && !welcome.leaving) return connection;
  connection.close();
  return undefined;
}

async function startOwner(host: Host): Promise<void> {
  const inherited = Object.entries(host.env).filter(([name]) => OWNER_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), SUPERBRAIN_HOME: stateFolder(host) };
  // It must not keep its first caller's folder in use.
  const outcome = await startInBackground("internal-thread-owner", "", {
    ...host,
    env,
    cwd: parse(process.execPath).root,
  });
  if (outcome === "ready" || outcome === "taken") return;
  throw new UsageError(
    "storage",
    `The process that holds the threads could not start: ${outcome ?? "it gave no reason"}`,
    "Set SUPERBRAIN_HOME to a writable folder. In a sandbox, allow local sockets.",
  );
}

/** The owner, if one is running. One that is just starting or leaving is waited for. */
export async function findOwner(host: Host): Promise<OwnerConnection | undefined> {
  for (const deadline = readClock() + REPLY_LIMIT_MS; ownerIsRunning(host); await sleep(POLL_MS)) {
    const card = readCard(host);
    const connection = await greet(card);
    if (connection) return connection;
    if (readClock() > deadline) throw unreachable(card?.pid, "its socket cannot be reached");
  }
  return undefined;
}

/** The owner, started if need be. Callers that race all start one, and the lock lets one of those live. */
export async function reachOwner(host: Host): Promise<OwnerConnection> {
  for (let attempt = 0; attempt < 5; attempt++) {
    const connection = await findOwner(host);
    if (connection) return connection;
    await startOwner(host);
  }
  throw unreachable(undefined, "it keeps ending as soon as it has started");
}

export async function askOwner<Name extends Operation>(
  host: Host,
  name: Name,
  params: ParamsOf<Name>,
): Promise<ResultOf<Name>> {
  const owner = await reachOwner(host);
  try {
    return await owner.call(name, params);
  } finally {
    owner.close();
  }
}
