import type { StopReason } from "../agent.js";
import type { TerminalEvent } from "../events.js";
import { seatError } from "../seat-error.js";
import { askModel } from "./ask-model.js";
import { compact, isNearlyFull } from "./compaction.js";
import { Halt, interrupted } from "./halt.js";
import type { History } from "./history.js";
import { joinText, listCalls, type MessagePart, type ModelReply } from "./model.js";
import type { LoopSession } from "./session.js";
import { runToolCalls, unfinishedResult } from "./tool-calls.js";

export interface LoopEnd {
  event: TerminalEvent;
  reason: StopReason;
}

const GO_ON = "Your reply reached the token limit. Go on from exactly where it stopped, in smaller steps if need be.";

/** The text of the answer that is being written, kept outside the loop so that a failure does not lose it. */
interface Draft {
  text: string;
}

async function nextReply(session: LoopSession, history: History, task: string): Promise<ModelReply> {
  const { system, tools, meter, lastCall } = session;
  const ask = (): Promise<ModelReply> => askModel(session, { system, tools, messages: history.messages }, session.emit);
  // A summary takes a turn of its own, and is no use without one after it.
  const makeRoom = async (): Promise<boolean> => meter.turnsLeft > 1 && compact(session, history, task);
  const full = isNearlyFull(session, history);
  if (full) await makeRoom();
  if (lastCall && meter.turnsLeft === 1) history.add({ role: "user", text: lastCall });
  const reply = await ask();
  return reply.failure?.error.code === "prompt_too_large" && !full && (await makeRoom()) ? ask() : reply;
}

async function useTools(session: LoopSession, history: History, parts: MessagePart[]): Promise<void> {
  const calls = listCalls(parts);
  const results = calls.map(unfinishedResult);
  history.add({ role: "assistant", parts }, { role: "tool", results });
  await runToolCalls(session, calls, (index, result) => {
    results[index] = result;
    history.save(history.messages);
  });
}

/** Asks the model and runs its tools until it answers. Throws Halt for every other ending. */
export async function converse(
  session: LoopSession,
  history: History,
  task: string,
  draft: Draft = { text: "" },
): Promise<string> {
  history.add({ role: "user", text: task });
  let continuations = 0;
  for (;;) {
    const { parts, cut, failure, usage } = await nextReply(session, history, task);
    const text = joinText(parts);
    draft.text = continuations > 0 ? draft.text + text : text;
    if (failure) throw new Halt("error", failure.error);
    history.measure(usage);

    // The last call of a reply that was cut may lack arguments, so none of its calls is run.
    if (!cut && listCalls(parts).length > 0) {
      continuations = 0;
      await useTools(session, history, parts);
      continue;
    }
    if (text.trim()) history.add({ role: "assistant", parts: parts.filter((part) => part.type !== "tool_call") });
    if (cut) {
      if (++continuations > session.maxContinuations) {
        const hint = "Raise the seat's max_output_tokens, or ask for less.";
        throw new Halt("error", seatError("output_limit", "Its reply was cut off at the token limit.", hint));
      }
      history.add({ role: "user", text: GO_ON });
      continue;
    }

    const answer = draft.text.trim();
    if (!answer) throw new Halt("error", seatError("empty_answer", "It finished, but its answer was empty."));
    const objection = session.subagent ? undefined : await session.fire("Stop", { text: answer });
    if (objection === undefined) return answer;
    continuations = 0;
    history.add({ role: "user", text: objection });
  }
}

async function admit({ fire }: LoopSession, history: History, prompt: string): Promise<void> {
  const reason =
    (await fire("SessionStart", { resumed: history.messages.length > 0 })) ??
    (await fire("UserPromptSubmit", { prompt }));
  if (reason === undefined) return;
  throw new Halt(
    "blocked",
    seatError("cancelled", `A hook blocked the run: ${reason}`, "Change the task or the hook."),
  );
}

/** One whole run. Its failures are data. */
export async function runLoop(session: LoopSession, history: History, prompt: string): Promise<LoopEnd> {
  const draft = { text: "" };
  try {
    await admit(session, history, prompt);
    const text = await converse(session, history, prompt, draft);
    return { event: { type: "completed", text, ...session.meter.facts }, reason: "completed" };
  } catch (thrown) {
    if (!(thrown instanceof Halt)) throw thrown;
    const { error, reason } = session.signal.aborted ? interrupted() : thrown;
    const partial = draft.text.trim();
    return {
      event: { type: "failed", error, ...(partial && { partial_text: partial }), ...session.meter.facts },
      reason,
    };
  }
}
