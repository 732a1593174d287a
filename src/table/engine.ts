import { setDeadline } from "../base/deadline.js";
import type { Limits } from "../config/schema.js";
import type { Image } from "../material/material.js";
import type { Masker } from "../privacy/secrets.js";
import type { Audit } from "../runs/audit.js";
import { type CallName, nameCall } from "../runs/call-name.js";
import { type CallLog, CallRecorder } from "../runs/call-recorder.js";
import { isCurrent, listCalls } from "../runs/calls.js";
import type { Stop } from "../runs/header.js";
import { findCostStop, readStop } from "../runs/stop.js";
import type { SeatError } from "../seats/events.js";
import { seatError } from "../seats/seat-error.js";
import { type RunningCall, startCall } from "./call.js";
import { Conversations } from "./conversations.js";
import { Patience, RAISE_TOTAL } from "./patience.js";
import type { CallSpec, Stage, TableSeat } from "./stage.js";
import { prepareTurn } from "./turn.js";

/** How many calls one seat makes at once. More would soon meet a vendor's rate limit. */
export const CALLS_AT_ONCE = 3;

/** What the engine needs to run a protocol. It does no I/O of its own. */
export interface Table extends CallLog {
  limits: Limits;
  /** Stops every call. */
  signal: AbortSignal;
  mask: Masker;
  /** They go with the first call of every conversation. */
  images?: readonly Image[] | undefined;
  /** The fold of what has been recorded, before a resume too. */
  audit(): Audit;
  /** A reason to start no further call. Those that are running may finish. */
  obstacle?(): Stop | undefined;
  /** The dollars that count against the limit on cost. */
  countSpent(): number | undefined;
}

function nameSpec({ name, round }: Stage, { seat, part }: CallSpec): CallName {
  return nameCall(name, round, seat.id, part);
}

function findMissingCalls(stage: Stage, record: Audit): CallSpec[] {
  const recorded = new Map(listCalls(record).map((call) => [call.id, call]));
  return stage.calls(record).filter((spec) => !isCurrent(recorded.get(nameSpec(stage, spec).call), spec.reads));
}

class Engine {
  private stopped: Stop | undefined;
  private readonly running = new Set<RunningCall>();
  private readonly conversations: Conversations;

  constructor(private readonly table: Table) {
    this.conversations = new Conversations(({ call, seat, round }, message) =>
      table.append({ type: "warning", call, seat, round, message: table.mask(message).text }),
    );
  }

  async run(stages: readonly Stage[]): Promise<Stop | undefined> {
    const { signal, limits } = this.table;
    const onAbort = (): void => this.stop(readStop(signal.reason));
    signal.addEventListener("abort", onAbort);
    if (signal.aborted) onAbort();
    const timeUp: Stop = {
      reason: "total_timeout",
      message: `The total limit of ${limits.total_timeout_s} s ran out.`,
    };
    const cancelDeadline = setDeadline(() => this.stop(timeUp), limits.total_timeout_s * 1000);
    try {
      for (const [index, stage] of stages.entries()) {
        await this.runStage(stage, stages[index + 1]);
        for (const event of stage.conclude?.(this.table.audit()) ?? []) this.table.append(event);
        if (this.stopped || !(stage.canGoOn ?? stage.enough)(this.table.audit())) break;
      }
      return this.stopped;
    } finally {
      cancelDeadline();
      signal.removeEventListener("abort", onAbort);
      await this.conversations.close();
    }
  }

  /** Asks every seat at once, and resolves when each call has been answered, has failed or has been given up. */
  private async runStage(stage: Stage, next: Stage | undefined): Promise<void> {
    const { table } = this;
    const waiting = findMissingCalls(stage, table.audit());
    const patience = new Patience(table.limits, stage.share, (why) => {
      waiting.length = 0;
      this.cutAll(why);
    });
    const checkEnough = (): void => {
      if (stage.enough(table.audit())) patience.enough();
    };
    const takeNext = (seat: TableSeat): CallSpec | undefined => {
      const index = waiting.findIndex((spec) => spec.seat === seat);
      const limit = table.limits.max_cost_usd;
      if (index !== -1 && limit !== undefined) this.stopped ??= findCostStop(table.countSpent(), limit);
      return index === -1 || this.stopped ? undefined : waiting.splice(index, 1)[0];
    };
    const work = async (seat: TableSeat): Promise<void> => {
      for (let spec = takeNext(seat); spec; spec = takeNext(seat)) {
        await this.makeCall(stage, spec, next);
        checkEnough();
      }
    };

    const seats = new Set(waiting.map(({ seat }) => seat));
    const workers = [...seats].flatMap((seat) =>
      Array.from({ length: seat.backend.remembers ? 1 : CALLS_AT_ONCE }, () => work(seat)),
    );
    checkEnough();
    await Promise.all(workers).finally(() => patience.end());
  }

  private async makeCall(stage: Stage, spec: CallSpec, next: Stage | undefined): Promise<void> {
    const { table, conversations } = this;
    const { seat, reads } = spec;
    const name = nameSpec(stage, spec);
    const { conversation, remembered } = conversations.take(seat, name);
    const turn = prepareTurn(spec.compose(remembered), seat, remembered ? [] : (table.images ?? []));
    const input = { ...turn.input, ...(reads && { reads }) };
    const recorder = new CallRecorder(table, name, input, table.mask);
    // Recording the prompt may itself have filled the disk.
    this.stopped ??= table.obstacle?.();
    if (this.stopped) {
      recorder.finish({ type: "failed", error: this.explainStop(this.stopped) });
      return;
    }
    const call = startCall({
      seat,
      conversation,
      prompt: input.prompt,
      extras: turn.extras,
      recorder,
      read: (text) => spec.read?.(text, input) ?? {},
      defaultTimeoutS: table.limits.seat_timeout_s,
      // Not sooner, so that this call's program has had the processor for its own start.
      onStarted: () => next?.startsEarly && conversations.startEarly(seat, nameSpec(next, spec), turn.extras),
    });
    this.running.add(call);
    await call.finished;
    this.running.delete(call);
  }

  private stop(why: Stop): void {
    this.stopped ??= why;
    this.cutAll(this.explainStop(why));
  }

  private cutAll(why: SeatError): void {
    for (const call of this.running) call.cut(why);
  }

  private explainStop({ reason, message }: Stop): SeatError {
    return reason === "total_timeout"
      ? seatError("timeout", message, RAISE_TOTAL)
      : seatError("cancelled", message, `Run: superbrain resume ${this.table.audit().id}`);
  }
}

/** Quota is not spent on a run that cannot reach its quorum. */
function refuseIfTooFew(stage: Stage, table: Table): Stop | undefined {
  const record = table.audit();
  const impossible = findMissingCalls(stage, record).filter(({ seat }) => seat.backend.unavailable);
  const usable = record.seats.length - new Set(impossible.map(({ seat }) => seat)).size;
  if (usable >= record.quorum) return undefined;
  for (const spec of impossible) {
    const error = spec.seat.backend.unavailable;
    if (error) table.append({ type: "call_refused", ...nameSpec(stage, spec), error });
  }
  const message = `${usable} of ${record.seats.length} seats can be asked and the quorum is ${record.quorum}, so nothing was sent.`;
  return { reason: "too_few_seats", message };
}

/**
 * Makes the calls that the record lacks, stage by stage, so starting a run and resuming it are the same.
 * Resolves, once no seat is left running, with what stopped the run early, if anything did.
 */
export async function runStages(stages: readonly Stage[], table: Table): Promise<Stop | undefined> {
  const tooFew = stages[0]?.round === 1 ? refuseIfTooFew(stages[0], table) : undefined;
  return tooFew ?? new Engine(table).run(stages);
}
