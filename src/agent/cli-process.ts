import type { Launch } from "../process/launch.js";
import { SeatProcess } from "../seats/cli/seat-process.js";
import type { TerminalEvent } from "../seats/events.js";
import type { AgentTurn } from "../seats/loop/agent-turn.js";
import type { AgentTraits, StoppedRun } from "../seats/vendors/vendor.js";

/** An agent's output holds every file that it reads. */
export const MAX_OUTPUT_BYTES = 100_000_000;

/** Runs an agent's CLI for one task, until its whole tree has ended. */
export async function runCliProcess(
  agent: AgentTraits,
  { command, input }: { command: Launch; input: string | undefined },
  { host, workspace, signal, emit }: Pick<AgentTurn, "host" | "workspace" | "signal" | "emit">,
): Promise<TerminalEvent> {
  const parser = (await agent.load()).createAgentParser(workspace);
  const running = new SeatProcess(command, parser, MAX_OUTPUT_BYTES);
  const open = new Map<string, StoppedRun["openCalls"][number]>();
  let sessionId: string | undefined;
  const ending = await running.ask(input, signal, (event) => {
    if (event.type === "started") sessionId = event.session_id;
    if (event.type === "tool_call") open.set(event.call_id, event);
    if (event.type === "command" || event.type === "tool_result") open.delete(event.call_id);
    emit(event);
  });
  const stoppedAt = Date.now();
  await running.end();

  if (signal.aborted && sessionId && open.size > 0) {
    const run = { host: { ...host, env: command.env }, sessionId, stoppedAt };
    // A transcript that cannot be read must not turn a stop into a failure.
    const events = await agent.readStoppedCommands?.({ ...run, openCalls: [...open.values()] }).catch(() => []);
    for (const event of events ?? []) emit(event);
  }
  return ending;
}
