import type { Environment } from "../base/host.js";
import type { Launch } from "../process/launch.js";
import { createTempFolder } from "../process/temp-folder.js";
import { notInstalled } from "../seats/cli/not-installed.js";
import { listPerNameArgs } from "../seats/cli/per-name.js";
import { probe } from "../seats/cli/probe.js";
import type { TerminalEvent } from "../seats/events.js";
import { buildLaunch } from "../seats/launch/build.js";
import type { AgentSetup } from "../seats/launch/options.js";
import { findSeatProgram, prepareLaunch } from "../seats/launch/program.js";
import type { AgentTurn } from "../seats/loop/agent-turn.js";
import { failed } from "../seats/seat-error.js";
import { openProcessLink } from "../seats/session/process-link.js";
import { MAX_OUTPUT_BYTES, runCliProcess } from "./cli-process.js";
import type { ConversationKeeper } from "./keeper.js";
import type { CliRuntime } from "./profile.js";
import type { ToolServer } from "./tool-server.js";

const ACCESS = { "read-only": "read", "workspace-write": "write", "full-access": "full" } as const;

/** How the CLIs and their services name the schema when they refuse it. */
const NAMES_SCHEMA = /schema|response_format|text\.format/i;

type CliTurn = AgentTurn & Pick<AgentSetup, "outputSchema" | "webSearch">;

/** A proxy could not reach the tool server, and must not see its token. */
function bypassProxy(env: Environment): Environment {
  const hosts = [env.no_proxy || env.NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
  return env.no_proxy === "*" || env.NO_PROXY === "*" ? {} : { no_proxy: hosts, NO_PROXY: hosts };
}

/** One run of a vendor's CLI in the workspace. The seat supplies the program, its model and its variables. */
async function runProgram(
  { seat, agent }: CliRuntime,
  turn: CliTurn,
  keeper: ConversationKeeper,
): Promise<TerminalEvent> {
  const { host, workspace, prompt, instructions, policy, tools, signal, emit } = turn;
  const { systemPrompt, outputSchema, webSearch } = turn;
  const program = findSeatProgram(seat, host);
  if (!program) return { type: "failed", error: notInstalled(seat, host) };
  const reader = await agent.load();
  const perNameArgs = await listPerNameArgs(seat, program, host, signal, workspace);
  if (signal.aborted) return failed("cancelled", "It was stopped.");
  if (!Array.isArray(perNameArgs)) return perNameArgs;

  const { vendor: earlier = {}, borrowed } = keeper.link;
  const { instructionsChanged } = keeper;
  const folder = createTempFolder(host.env);
  const over = new AbortController();
  let server: ToolServer | undefined;
  try {
    if (tools.length > 0) {
      const { serveTools } = await import("./tool-server.js");
      server = await serveTools({ ...turn, signal: AbortSignal.any([signal, over.signal]) });
    }
    const setup = { systemPrompt, instructions, instructionsChanged, tools, server, outputSchema, webSearch };
    const work = { access: ACCESS[policy], resume: earlier.session_id, fork: borrowed };
    const prepare = (onServer: boolean): { command: Launch; input: string | undefined } => {
      const launch = buildLaunch(onServer ? { ...seat, model_args: [] } : seat, {
        ...work,
        mode: "once",
        isolated: false,
        env: host.env,
        dir: folder.path,
        prompt,
        perNameArgs,
        agent: { ...setup, onServer },
      });
      const env = { ...launch.env, ...(server && bypassProxy(launch.env)) };
      return { command: prepareLaunch(program, { ...launch, env }, folder.path, workspace), input: launch.input };
    };
    const onEvent: CliTurn["emit"] = (event) => {
      // Kept at once, so that a run which is killed can still be resumed.
      if (event.type === "started" && event.session_id)
        keeper.keepSession({ ...earlier, session_id: event.session_id });
      emit(event);
    };

    const plain = prepare(false);
    let reported = await agent.runOnServer?.({
      ...work,
      seat,
      program,
      env: plain.command.env,
      workspace,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      outputSchema,
      signal,
      emit: onEvent,
      readVersion: async () => (await probe(seat, program, ["--version"], host, signal)).stdout,
      startServer() {
        const served = prepare(true);
        return { link: openProcessLink(served.command), prompt: served.input ?? prompt };
      },
    });
    if (!reported && signal.aborted) return failed("cancelled", "It was stopped.");
    reported ??= await runCliProcess(agent, plain, { ...turn, emit: onEvent });
    const { session_id, usage, cost_usd } = reported;
    if (session_id && usage) keeper.keepSession({ session_id, usage, cost_usd });
    return { ...reported, ...reader.subtractSpending(reported, earlier) };
  } finally {
    over.abort();
    await server?.close();
    folder.remove();
  }
}

/** The prompt holds the output schema too, so a CLI that refuses it before doing anything is asked again without. */
export async function runCliTurn(
  runtime: CliRuntime,
  turn: CliTurn,
  keeper: ConversationKeeper,
): Promise<TerminalEvent> {
  const outputSchema = turn.outputSchema && (await runtime.agent.load()).adaptSchema(turn.outputSchema);
  const rewind = keeper.markSession();
  let hasWorked = false;
  const emit: CliTurn["emit"] = (event) => {
    hasWorked ||= event.type !== "started" && event.type !== "notice";
    turn.emit(event);
  };
  const ending = await runProgram(runtime, { ...turn, outputSchema, emit }, keeper);
  if (!outputSchema || hasWorked || ending.type === "completed" || !NAMES_SCHEMA.test(ending.error.message))
    return ending;
  turn.emit({ type: "notice", message: `${runtime.seat.label} refused the schema, so only the prompt asks for it.` });
  rewind();
  return runProgram(runtime, { ...turn, outputSchema: undefined }, keeper);
}
