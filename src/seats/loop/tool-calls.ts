import pLimit from "p-limit";
import { readErrorMessage } from "../../base/errors.js";
import { listed } from "../../base/text.js";
import type { ToolUse } from "../agent-hooks.js";
import { Halt, haltIfAborted } from "./halt.js";
import { askGuard } from "./hooks.js";
import type { ToolCall, ToolImage, ToolResult } from "./model.js";
import type { LoopSession } from "./session.js";
import { type Tool, withoutMiddle } from "./tool.js";

const PARALLEL_READS = 10;

type ToolOutcome = Pick<ToolResult, "output" | "is_error" | "image">;

function findTool({ tools }: LoopSession, call: ToolCall): Tool | undefined {
  return tools.find((tool) => tool.name === call.name);
}

async function objectionTo(use: ToolUse, { fire, canUseTool, signal }: LoopSession): Promise<string | undefined> {
  const blocked = await fire("PreToolUse", use);
  if (blocked !== undefined || (use.read_only && !canUseTool)) return blocked;
  const refused = await fire("PermissionRequest", use);
  if (refused !== undefined || !canUseTool) return refused;
  const answer = await askGuard("canUseTool", signal, () => canUseTool(use));
  if (answer === true) return undefined;
  return answer || "The user did not allow this call.";
}

async function attempt(tool: Tool, call: ToolCall, { signal, emit }: LoopSession): Promise<ToolOutcome> {
  haltIfAborted(signal);
  let image: ToolImage | undefined;
  const attach = (attached: ToolImage): void => {
    image = attached;
  };
  try {
    const output = await tool.run(call.input, { callId: call.id, signal, emit, attach });
    return { output, is_error: false, image };
  } catch (error) {
    if (error instanceof Halt) throw error;
    haltIfAborted(signal);
    return { output: readErrorMessage(error), is_error: true };
  }
}

async function runCall(call: ToolCall, session: LoopSession): Promise<ToolOutcome> {
  const { fire, subagent } = session;
  const tool = findTool(session, call);
  const use = { call_id: call.id, tool: call.name, input: call.input, read_only: tool?.readOnly ?? false, subagent };
  const refuse = async (reason: string): Promise<ToolOutcome> => {
    await fire("PermissionDenied", { ...use, reason });
    return { output: reason, is_error: true };
  };
  if (!tool) {
    const offered = listed(session.tools.map(({ name }) => name)) || "no tools";
    return refuse(`${call.name} is not available. You have ${offered}.`);
  }
  const objection = await objectionTo(use, session);
  if (objection !== undefined) return refuse(objection);

  const { output: raw, is_error, image } = await attempt(tool, call, session);
  // Masked first: a cut could leave half a secret that no longer looks like one.
  const output = withoutMiddle(session.mask(raw), session.maxToolOutputChars) || "(no output)";
  const withheld = await (is_error
    ? fire("PostToolUseFailure", { ...use, error: output })
    : fire("PostToolUse", { ...use, output }));
  return withheld === undefined ? { output, is_error, ...(image && { image }) } : { output: withheld, is_error: true };
}

/** Neighbouring reads form one batch; anything else stands alone, so that a read sees the writes before it. */
function splitIntoBatches(calls: readonly ToolCall[], session: LoopSession): ToolCall[][] {
  const reads = (call: ToolCall | undefined): boolean => Boolean(call && findTool(session, call)?.readOnly);
  const batches: ToolCall[][] = [];
  for (const call of calls) {
    const last = batches.at(-1);
    if (last && reads(last[0]) && reads(call)) last.push(call);
    else batches.push([call]);
  }
  return batches;
}

/** Services refuse a history in which a call has no result, so each has this one until it has run. */
export function unfinishedResult({ id, name }: ToolCall): ToolResult {
  return { id, name, output: "The run was stopped before this call finished.", is_error: true };
}

/** Runs a reply's calls, and hands over each result as it comes. */
export async function runToolCalls(
  session: LoopSession,
  calls: readonly ToolCall[],
  onResult: (index: number, result: ToolResult) => void,
): Promise<void> {
  const runOne = async (call: ToolCall): Promise<void> => {
    session.emit({ type: "tool_call", call_id: call.id, name: call.name, input: call.input });
    const outcome = await runCall(call, session);
    onResult(calls.indexOf(call), { id: call.id, name: call.name, ...outcome });
    session.emit({ type: "tool_result", call_id: call.id, output: outcome.output, is_error: outcome.is_error });
  };
  const limit = pLimit(PARALLEL_READS);
  for (const batch of splitIntoBatches(calls, session)) {
    // All must settle before a Halt goes on, or a tool would outlive its run.
    const settled = await Promise.allSettled(batch.map((call) => limit(runOne, call)));
    const rejected = settled.find((entry) => entry.status === "rejected");
    if (rejected) throw rejected.reason;
  }
}
