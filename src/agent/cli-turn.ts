import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../base/host.js";
import { findProgram } from "../process/executable.js";
import { createTempFolder } from "../process/temp-folder.js";
import { notInstalled } from "../seats/cli/backend.js";
import { perNameArguments } from "../seats/cli/per-name.js";
import { environmentOf, filled, recipeOf } from "../seats/cli/recipe.js";
import { SeatProcess } from "../seats/cli/seat-process.js";
import type { TerminalEvent } from "../seats/events.js";
import type { Assignment } from "../seats/loop/assignment.js";
import type { CliSeat } from "../seats/schemas/cli.js";
import { failed } from "../seats/seat-error.js";
import type { Continuation, ToolServer, Vendor } from "../seats/vendors/agent-vendor.js";
import { claude } from "../seats/vendors/claude/agent.js";
import { codex } from "../seats/vendors/codex/agent.js";

export const VENDORS = { claude, codex };
/** An agent's output holds every file that it reads. */
const MAX_OUTPUT_BYTES = 100_000_000;

/** A proxy could not reach the tool server, and must not see its token. */
function directToLoopback(env: Environment): Environment {
  const hosts = [env.no_proxy || env.NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
  return env.no_proxy === "*" || env.NO_PROXY === "*" ? {} : { no_proxy: hosts, NO_PROXY: hosts };
}

/** One run of Claude Code or Codex in the workspace. The seat supplies the program, its model and its variables. */
export async function runVendorAgent(
  vendor: Vendor,
  seat: CliSeat,
  assignment: Assignment,
  earlier: Continuation | undefined,
): Promise<TerminalEvent> {
  const { host, workspace, tools, signal, emit } = assignment;
  const program = findProgram(seat.executable, { ...host, env: { ...host.env, ...seat.env } });
  if (!program) return { type: "failed", error: notInstalled(seat) };
  const switchedOff = await perNameArguments(seat, program, host, signal, workspace);
  if (signal.aborted) return failed("cancelled", "It was stopped.");
  if (!Array.isArray(switchedOff)) return switchedOff;

  const folder = createTempFolder(host.env);
  const file = (fileName: string, text: string): string => {
    writeFileSync(join(folder.path, fileName), text, { mode: 0o600 });
    return join(folder.path, fileName);
  };
  const over = new AbortController();
  let server: ToolServer | undefined;
  let running: SeatProcess | undefined;
  try {
    if (tools.length > 0) {
      const { serveTools } = await import("./tool-server.js");
      server = await serveTools({ ...assignment, signal: AbortSignal.any([signal, over.signal]) });
    }
    const recipe = recipeOf(seat);
    const values = { model: seat.model, effort: seat.effort };
    const options = [...recipe.options.map((option) => filled(option, values)), ...switchedOff];
    const { args, env, input } = vendor.invocation({ assignment, options, server, earlier, file });
    const inherited = environmentOf(recipe, values, host.env);
    const launch = {
      command: program.command,
      args: [...program.leadingArgs, ...args],
      cwd: workspace,
      env: { ...inherited, ...(server && directToLoopback(inherited)), ...env },
    };
    running = new SeatProcess(launch, vendor.parser(workspace), MAX_OUTPUT_BYTES);
    return await running.ask(input, signal, emit);
  } finally {
    over.abort();
    await running?.end();
    await server?.close();
    folder.remove();
  }
}
