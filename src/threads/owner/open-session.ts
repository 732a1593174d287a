import { randomUUID } from "node:crypto";
import { readErrorMessage, UsageError } from "../../base/errors.js";
import { whenAborted, within } from "../../process/output.js";
import type { Failed } from "../../seats/events.js";
import type { VendorSettings } from "../../seats/launch/options.js";
import { failureFrom } from "../../seats/parsing/failure.js";
import { failed } from "../../seats/seat-error.js";
import { type Link, type Listener, type Session, SessionError } from "../../seats/session/driver.js";
import { openProcessLink } from "../../seats/session/process-link.js";
import { readSettingsFile } from "../program-setup.js";
import { type LaunchPlan, type LaunchRequest, listShellVariables, planLaunch } from "./launch.js";

/** Generous: these programs start their MCP servers first, and one waits long for a login. */
const START_LIMIT_S = 120;

export interface OpenSession {
  session: Session;
  /** Resolves, with the reason, when the program has gone. */
  ended: Promise<Failed>;
  close(): Promise<void>;
}

export function toFailure(error: unknown): Failed {
  return error instanceof SessionError ? error.failure : failureFrom(readErrorMessage(error), "provider_error");
}

async function handshake(opening: Promise<Session>, link: Link, signal: AbortSignal): Promise<Session | Failed> {
  const { aborted, release } = whenAborted(signal);
  const stopped = aborted.then(() => failed("cancelled", "It was stopped."));
  const outcome = await within(START_LIMIT_S * 1000, Promise.race([opening.catch(toFailure), link.ended, stopped]));
  release();
  return outcome ?? failed("timeout", `It was not ready within ${START_LIMIT_S} s.`, "Run superbrain doctor.");
}

interface Opening {
  request: LaunchRequest;
  /** Undefined for a server that is already running. */
  plan: LaunchPlan | undefined;
  listener: Listener;
  vendorSettings: VendorSettings | undefined;
}

/** `ownId` is that of the thread's own conversation, if it has one yet. */
async function attempt(opening: Opening, ownId: string | undefined): Promise<OpenSession | Failed> {
  const { request, plan, listener, vendorSettings } = opening;
  const { thread, backend, settings, signal } = request;
  const { traits } = backend;
  const drive = (await traits.loadDriver?.()) ?? (await import("../../seats/session/acp.js")).openAcp;
  const proposedId = randomUUID();
  const resume = ownId ?? thread.forked_from;
  const fork = resume !== ownId;
  const launch = plan?.prepare({ resume, fork, newId: proposedId });
  const program = launch && openProcessLink(launch);
  const link =
    program ?? (await import("../../seats/vendors/codex/socket-link.js")).openSocketLink(thread.endpoint ?? "");

  const host = { cwd: thread.cwd, env: launch?.env ?? request.env, platform: process.platform };
  const seated = thread.seat !== undefined;
  const identity = { seated, name: seated ? undefined : thread.name, shellVariables: listShellVariables(request) };
  const options = { host, settings, vendorSettings, resume, fork, proposedId, ...identity, traits, listener };
  const session = await handshake(drive(link, options), link, signal);
  if (!("error" in session)) {
    return { session, ended: link.ended, close: () => link.close().then(() => plan?.dispose?.()) };
  }

  // No prompt has been handed over, so another start costs nothing.
  await link.close();
  if (signal.aborted) return session;
  if (plan?.dropRejected(`${session.error.message}\n${program?.noise()}`)) return attempt(opening, ownId);
  // A program that was killed in its first turn may have saved nothing to resume.
  const canStartAfresh = ownId !== undefined && !thread.session?.has_history && session.error.code !== "timeout";
  return canStartAfresh ? attempt(opening, undefined) : session;
}

/** Starts or reaches the thread's program, and opens or resumes its conversation. Never rejects. */
export async function openSession(request: LaunchRequest, listener: Listener): Promise<OpenSession | Failed> {
  let plan: LaunchPlan | undefined;
  try {
    const { endpoint, settings_file, session } = request.thread;
    const vendorSettings = settings_file ? await readSettingsFile(request.backend, settings_file) : undefined;
    if (endpoint === undefined) plan = await planLaunch(request, vendorSettings);
    const opened = await attempt({ request, plan, listener, vendorSettings }, session?.id);
    if ("error" in opened) plan?.dispose?.();
    return opened;
  } catch (error) {
    plan?.dispose?.();
    if (error instanceof SessionError) return error.failure;
    return failed("exit_failure", readErrorMessage(error), error instanceof UsageError ? error.hint : undefined);
  }
}
