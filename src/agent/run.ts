import { setDeadline } from "../base/deadline.js";
import type { SeatErrorCode } from "../base/errors.js";
import { findRepository } from "../base/repository.js";
import { ANSWER_STAGE, nameCall } from "../runs/call-name.js";
import { CallRecorder, type Reading } from "../runs/call-recorder.js";
import type { RunHeader } from "../runs/header.js";
import { maskedCopy } from "../runs/journal-masking.js";
import { runFolder } from "../runs/paths.js";
import { nextRunId } from "../runs/run-id.js";
import { RunWriter } from "../runs/run-writer.js";
import { claimFolder } from "../runs/shared-folder.js";
import { readStop } from "../runs/stop.js";
import type { AgentEvent, AgentResult, StopReason } from "../seats/agent.js";
import type { TerminalEvent } from "../seats/events.js";
import { failed, seatError } from "../seats/seat-error.js";
import { isTerminal } from "../seats/terminal-event.js";
import { createAgentBackend } from "./backend.js";
import { CommandOutputMasker } from "./command-output.js";
import { ConversationKeeper } from "./keeper.js";
import { type AgentPlan, refuseIfRunning } from "./plan.js";
import { priceRun } from "./pricing.js";

const DEFAULT_TIMEOUT_S = 1800;
const CANCEL_POLL_MS = 200;
/** Failures after which the same conversation may well go on. */
const PASSING_FAULTS: SeatErrorCode[] = ["rate_limited", "network", "provider_error", "empty_answer", "cancelled"];

interface StopWatch {
  signal: AbortSignal;
  timedOut(): boolean;
  release(): void;
}

function buildHeader(id: string, { profile, task, options, material, workspace, earlier, mask }: AgentPlan): RunHeader {
  const { id: seatId, label, kind = "cli", model } = profile.runtime.seat;
  return {
    id,
    kind: "agent",
    question: mask(task.instruction),
    quorum: 1,
    planned_rounds: 1,
    seats: [{ id: seatId, label, kind, model }],
    ...maskedCopy(
      { request: { files: task.files, output_schema: task.output_schema }, metadata: options.metadata },
      profile.masker,
    ),
    ...material,
    images: undefined,
    workspace,
    repository: findRepository(profile.host.cwd),
    follows: earlier?.run,
  };
}

function chooseStopReason(event: TerminalEvent, timedOut: boolean): StopReason {
  if (event.type === "completed") return "completed";
  const reason = event.stop_reason ?? (event.error.code === "cancelled" ? "cancelled" : "error");
  return reason === "cancelled" && timedOut ? "timeout" : reason;
}

/** An answer that does not satisfy the output schema is a failure. */
function readOutput(text: string, { checkOutput }: AgentPlan, goOn: string): Reading {
  const checked = checkOutput?.(text) ?? {};
  if (!checked.output_errors) return checked;
  const message = `The answer does not satisfy the output schema: ${checked.output_errors.join("; ")}`;
  return { ...checked, error: seatError("unparseable", message, `Ask it to correct that. ${goOn}`) };
}

/** The usual hints speak of `superbrain resume` and of the table's limits, which are not an agent's. */
function addAgentHint(event: TerminalEvent, reason: StopReason, goOn: string, seconds: number): TerminalEvent {
  if (event.type === "completed") return event;
  if (reason === "timeout") {
    const error = seatError("timeout", `It had not finished within ${seconds} s.`, `Raise the timeout. ${goOn}`);
    return { ...event, error };
  }
  const { code, hint } = event.error;
  const canGoOn = reason === "invalid_output" || (reason !== "blocked" && PASSING_FAULTS.includes(code));
  return canGoOn ? { ...event, error: { ...event.error, hint: `${hint} ${goOn}` } } : event;
}

/** Aborts when the caller does, when time is up, or on `superbrain cancel`. */
function watchForStop(writer: RunWriter, seconds: number, caller: AbortSignal | undefined): StopWatch {
  const [deadline, cancel] = [new AbortController(), new AbortController()];
  const cancelDeadline = setDeadline(() => deadline.abort(), seconds * 1000);
  const poll = setInterval(() => writer.stopRequested() && cancel.abort(), CANCEL_POLL_MS);
  return {
    signal: AbortSignal.any([deadline.signal, cancel.signal, ...(caller ? [caller] : [])]),
    timedOut: (): boolean => deadline.signal.aborted,
    release(): void {
      cancelDeadline();
      clearInterval(poll);
    },
  };
}

/** Carries out a plan, and journals it as a run with one seat and one call. Its failures are data. */
export async function executeRun(plan: AgentPlan, onEvent: (event: AgentEvent) => void): Promise<AgentResult> {
  const { profile, prompt, earlier } = plan;
  const { host, masker, options: agent } = profile;
  if (earlier && plan.options.resume) refuseIfRunning(earlier, host);
  const id = nextRunId(host);
  const writer = RunWriter.create(runFolder(host, id), buildHeader(id, plan));
  const keeper = new ConversationKeeper(writer.folder, id, plan);
  for (const warning of plan.material.warnings) writer.append({ type: "warning", message: plan.mask(warning) });
  const call = nameCall(ANSWER_STAGE, 1, profile.runtime.seat.id);
  const recorder = new CallRecorder(writer, call, { prompt }, masker);

  const changes = new Map<string, AgentResult["file_changes"][number]>();
  const emit = (event: AgentEvent): void => {
    if (event.type === "file_change" && (changes.get(event.path)?.kind !== "add" || event.kind === "delete")) {
      changes.set(event.path, { path: event.path, kind: event.kind });
    }
    recorder.accept(event);
    onEvent(maskedCopy(event, masker));
  };

  const shared = (agent.policy ?? "read-only") === "read-only" ? undefined : claimFolder(host, id, plan.workspace);
  if (shared) {
    writer.append({ type: "warning", message: shared });
    onEvent({ type: "notice", message: shared });
  }

  const seconds = agent.timeout ?? DEFAULT_TIMEOUT_S;
  const watch = watchForStop(writer, seconds, plan.options.signal);
  const turns = createAgentBackend(plan, keeper).open();
  let ending: TerminalEvent = failed("exit_failure", "It ended without a result.");
  const progress = new CommandOutputMasker(masker, emit);
  for await (const event of turns.turn(prompt, watch.signal)) {
    if (isTerminal(event)) ending = event;
    else progress.accept(event);
  }
  progress.flush();
  await turns.close();
  watch.release();
  ending = { ...ending, ...(await priceRun(profile, ending)) };

  const { conversation } = keeper.link;
  const goOn = `To go on: superbrain agent --resume ${conversation} "go on"`;
  if (keeper.fault) writer.append({ type: "warning", message: keeper.fault });
  const endedBy = chooseStopReason(ending, watch.timedOut());
  const result = recorder.finish(addAgentHint(ending, endedBy, goOn, seconds), (text) => readOutput(text, plan, goOn));
  const reason: StopReason = result.output_errors ? "invalid_output" : endedBy;
  const stopped = reason === "cancelled" ? readStop(watch.signal.reason) : undefined;
  writer.append({ type: "run_finished", stopped });
  const audit = await writer.close();

  const { ok, text, partial_text, output, error, model, usage, cost_usd, duration_ms, warnings = [] } = result;
  return {
    schema_version: 1,
    run_id: id,
    conversation_id: conversation,
    seat: call.seat,
    ok,
    stop_reason: reason,
    text: text ?? partial_text ?? "",
    output,
    error,
    model,
    usage,
    cost_usd,
    cost_estimated: result.cost_estimated,
    duration_ms,
    file_changes: [...changes.values()],
    warnings: [...warnings, ...audit.warnings],
  };
}
