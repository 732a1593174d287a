import { existsSync, statSync } from "node:fs";
import type { Host } from "../../base/host.js";
import type { Program } from "../../process/executable.js";
import type { Launch } from "../../process/launch.js";
import { createTempFolder } from "../../process/temp-folder.js";
import { dropModelCatalog, readModelCatalog } from "../../seats/cli/model-catalog.js";
import { notInstalled } from "../../seats/cli/not-installed.js";
import { listPerNameArgs } from "../../seats/cli/per-name.js";
import { findVariant, probe } from "../../seats/cli/probe.js";
import type { Failed } from "../../seats/events.js";
import { buildLaunch, dropOption } from "../../seats/launch/build.js";
import type { LaunchOptions, VendorSettings } from "../../seats/launch/options.js";
import { findSeatProgram, prepareLaunch } from "../../seats/launch/program.js";
import { findRejectedOption } from "../../seats/launch/rejected-option.js";
import { failed } from "../../seats/seat-error.js";
import { SessionError } from "../../seats/session/driver.js";
import type { FullSettings } from "../../seats/session/thread.js";
import type { ThreadBackend } from "../choice.js";
import type { Caller } from "../protocol.js";
import { makeSeatFolder } from "../seat/folder.js";
import type { ThreadRecord } from "../state/journal.js";

export interface LaunchRequest {
  thread: ThreadRecord;
  backend: ThreadBackend;
  settings: FullSettings;
  env: Caller["env"];
  signal: AbortSignal;
}

/** How to start a thread's program. */
export interface LaunchPlan {
  prepare(session: Pick<LaunchOptions, "resume" | "fork" | "newId">): Launch;
  /** Gives up the option that the program's output rejects, if the thread is as safe without it. */
  dropRejected(output: string): boolean;
  /** Removes whatever was set up for the program. */
  dispose?: (() => void) | undefined;
}

const ACCESS = { "read-only": "read", "workspace-write": "write", "danger-full-access": "full" } as const;

export function checkBarredPaths({ barred = [] }: Caller): Failed | undefined {
  const found = barred.find((path) => existsSync(path));
  if (found === undefined) return undefined;
  const message = `${found} has appeared since the turn was asked for, and the program would obey it.`;
  return failed("exit_failure", message, "Look at it, then send the turn with: superbrain thread send");
}

/** The names by which Super Agents tells an agent's commands who runs them. A seat runs none. */
export function listShellVariables({ thread, settings: { model } }: LaunchRequest): Record<string, string> {
  return thread.seat ? {} : { AGENT_SESSION_ID: thread.id, ...(model && { AGENT_MODEL: model }) };
}

function chooseThreadOptions(request: LaunchRequest): LaunchOptions {
  const { thread, settings } = request;
  const { AGENT_MODEL: _callersModel, ...inherited } = request.env;
  const env = { ...inherited, ...listShellVariables(request) };
  if (!statSync(thread.cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new SessionError(
      failed("exit_failure", `Its folder, ${thread.cwd}, is gone.`, "Restore it, or start a new thread."),
    );
  }
  return { mode: "session", access: ACCESS[settings.sandbox], isolated: false, plan: settings.plan, env };
}

async function chooseSeatOptions(request: LaunchRequest, program: Program, host: Host): Promise<LaunchOptions> {
  const { thread, backend, env, signal } = request;
  const { definition } = backend;
  const version = definition.variants && (await probe(definition, program, ["--version"], host, signal));
  if (version && findVariant(definition, version.stdout)) {
    const hint = `Seat it as a CLI, or upgrade it: ${definition.install_hint}`;
    throw new SessionError(
      failed("exit_failure", `This ${definition.executable} cannot hold a thread without tools.`, hint),
    );
  }
  const [perNameArgs, modelCatalog] = await Promise.all([
    listPerNameArgs(definition, program, host, signal),
    thread.seat?.workspace === undefined ? readModelCatalog(definition, program, host, signal) : undefined,
  ]);
  if (!Array.isArray(perNameArgs)) throw new SessionError(perNameArgs);
  const workspace = thread.seat?.workspace;
  const access = workspace === undefined ? "none" : "read";
  return { mode: "session", access, isolated: true, dir: thread.cwd, workspace, perNameArgs, modelCatalog, env };
}

/** A thread runs as its user has set the program up, and a seat as isolated as its preset. Rejects with a SessionError. */
export async function planLaunch(
  request: LaunchRequest,
  vendorSettings: VendorSettings | undefined,
): Promise<LaunchPlan> {
  const { thread, backend, settings, env } = request;
  const host = { env, cwd: thread.cwd, platform: process.platform };
  const program = findSeatProgram(backend.definition, host);
  if (!program) throw new SessionError({ type: "failed", error: notInstalled(backend.definition, host) });
  const seat = { ...backend.definition, model: settings.model, effort: settings.effort };
  let options = thread.seat ? await chooseSeatOptions(request, program, host) : chooseThreadOptions(request);
  const folder = vendorSettings && createTempFolder(env);
  if (folder) options = { ...options, vendorSettings, dir: folder.path };
  return {
    dispose: thread.seat ? await makeSeatFolder(thread.cwd) : folder?.remove,
    prepare(session) {
      const launch = buildLaunch(seat, { ...options, ...session });
      const args = [...launch.args, ...(thread.cli_args ?? [])];
      return prepareLaunch(program, { ...launch, args }, options.dir ?? thread.cwd, thread.cwd);
    },
    dropRejected(output) {
      const reduced =
        !options.allowByName && backend.traits.refusesBypass?.test(output)
          ? { ...options, allowByName: true }
          : (dropOption(seat, options, findRejectedOption(output)) ?? dropModelCatalog(options, output));
      options = reduced ?? options;
      return reduced !== undefined;
    },
  };
}
