// Threads for a caller that is a model, and whose own sandbox does not hold what it starts here.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UsageError } from "../../base/errors.js";
import { expandHome, homeOf } from "../../base/home.js";
import type { Host } from "../../base/host.js";
import { loadConfig } from "../../config/config.js";
import { isWithin, realPathOf } from "../../material/paths.js";
import type { Reply } from "../../seats/backend.js";
import { isActive, type PendingRequest, type ThreadSettings, type ThreadView } from "../../seats/session/thread.js";
import { chooseBackend, loadThreadBackend, resolveModel, type ThreadBackend } from "../choice.js";
import { readThreads } from "../state/journal.js";
import { findThread, findThreads } from "../state/lookup.js";
import { answerRequest } from "./control.js";
import { type ListOptions, listThreads, threadStatus } from "./reading.js";
import { type Delivery, resumeThread, type StartOptions, sendToThread, startThread } from "./turns.js";

/** The agent's own questions. An answer to any other, such as an MCP server's form, lets something go ahead. */
const PLAIN_QUESTIONS = ["item/tool/requestUserInput", "can_use_tool"];

/** In a project that its user trusts, Codex starts what these name, and runs what they allow, outside its sandbox. */
const CODEX_FOLDER_SETTINGS = [".codex/config.toml", ".codex/hooks.json", ".codex/rules"];

type Start = Pick<StartOptions, "name" | "prompt" | "cwd" | "backend" | "agentName"> & { settings: ThreadSettings };

export interface ThreadMessage {
  prompt: string;
  settings: ThreadSettings;
  ifBusy: "queue" | "steer" | "interrupt";
  /** Refuses unless this is the running turn. */
  turnId?: string | undefined;
}

function writes({ sandbox = "read-only" }: ThreadSettings): boolean {
  return sandbox !== "read-only";
}

/** Only the threads that work under the root exist here, and nothing leads to a write unless `allowWrite`. */
export class ThreadAccess {
  /** `host` comes from `confinedHost`: its working folder is the root. */
  constructor(
    readonly host: Host,
    readonly allowWrite: boolean,
  ) {}

  folder(given = "."): string {
    const root = this.host.cwd;
    const folder = realPathOf(resolve(root, expandHome(given, this.host)));
    if (isWithin(root, folder)) return folder;
    const hint = "Give a folder under it, or ask the user to start the server with a wider --root.";
    throw new UsageError("refused", `${given} is outside the root folder ${root}.`, hint);
  }

  /** The most recently used first. */
  list({ cwd, ...options }: ListOptions): ThreadView[] {
    const wanted = cwd === undefined ? undefined : this.folder(cwd);
    const folders = new Set(findThreads(this.host).flatMap(({ record }) => (record.seat ? [] : [record.cwd])));
    const usedAt = ({ turn, created_at }: ThreadView): number => Date.parse(turn?.started_at ?? created_at);
    return [...folders]
      .filter((folder) => (wanted === undefined ? this.covers(folder) : wanted === realPathOf(folder)))
      .flatMap((folder) => listThreads({ ...options, cwd: folder }, this.host))
      .sort((a, b) => usedAt(b) - usedAt(a))
      .slice(0, options.limit);
  }

  byId(id: string): ThreadView {
    const record = readThreads(this.host).threads.get(id)?.record;
    if (record && !record.seat && this.covers(record.cwd)) return threadStatus(id, this.host);
    throw new UsageError("not_found", `No thread under the root folder has the id ${id}.`, "List the threads again.");
  }

  /** How often each tag is used, on threads and on reports. */
  tagCounts(): Map<string, number> {
    const { threads, reports } = readThreads(this.host);
    const tags = [
      ...[...threads.values()].flatMap(({ record }) => (this.covers(record.cwd) ? record.tags : [])),
      ...[...reports.values()].flatMap((report) => (this.covers(report.project) ? report.tags : [])),
    ];
    const counts = new Map<string, number>();
    for (const tag of tags.sort()) counts.set(tag, (counts.get(tag) ?? 0) + 1);
    return counts;
  }

  start({ cwd: given, ...options }: Start): ReturnType<typeof startThread> {
    const { host } = this;
    const cwd = this.folder(given);
    // Desktop hosts may start a server in "/", where a root would confine nothing.
    if (dirname(host.cwd) === host.cwd) {
      const hint = "Ask the user to register the server as: superbrain mcp --threads --root PROJECT_FOLDER";
      throw new UsageError("refused", "No thread is started while the root folder is the whole disk.", hint);
    }
    const asked = { backend: options.backend, model: options.settings.model };
    this.checkPolicy(chooseBackend(asked, loadConfig(undefined, host), host).backend, options.settings, cwd);
    return startThread({ ...options, cwd, reuseName: true }, host);
  }

  async send(thread: ThreadView, { prompt, settings, ifBusy, turnId }: ThreadMessage): Promise<Delivery> {
    const { host } = this;
    const { backend, config } = this.loadBackend(thread.id);
    this.checkThread(thread, settings);
    const running = turnId ?? (isActive(thread.status) ? thread.turn?.id : undefined);
    if (ifBusy !== "queue" && running !== undefined) {
      const model = settings.model && resolveModel(backend, settings.model, config);
      const current: Record<string, unknown> = thread.settings;
      const changed = Object.entries({ ...settings, model }).filter(([key, value]) => value !== current[key]);
      const changes = Object.fromEntries(changed.filter(([, value]) => value !== undefined));
      try {
        // The id holds the message to the turn that was checked.
        return await sendToThread(thread.id, prompt, { settings: changes, ifBusy, turnId: running }, host);
      } catch (error) {
        const latest = threadStatus(thread.id, host);
        if (turnId !== undefined || (isActive(latest.status) && latest.turn?.id === running)) throw error;
      }
    }
    // The user may change the thread's policy before this turn begins.
    const sandbox = this.allowWrite ? settings.sandbox : "read-only";
    const own = { ...settings, sandbox, plan: settings.plan ?? false };
    const barred = this.barredPaths(backend, thread.cwd);
    return sendToThread(thread.id, prompt, { settings: own, ifBusy: "queue", barred }, host);
  }

  /** Lets a queue that outlived its owner run on. */
  resume(thread: ThreadView): Promise<ThreadView> {
    if (thread.queue.length > 0) this.checkThread(thread);
    return resumeThread(thread.id, this.host);
  }

  async answer(requestId: string, reply: Reply): Promise<PendingRequest> {
    const thread = this.list({ active: true }).find(({ requests }) => requests.some(({ id }) => id === requestId));
    const request = thread?.requests.find(({ id }) => id === requestId);
    if (!thread || !request) {
      const hint = "A request ends with its turn or its time limit. Look at the thread's progress again.";
      throw new UsageError("not_found", `No request ${requestId} is waiting.`, hint);
    }
    if ("answers" in reply) this.checkThread(thread);
    const approves = "answers" in reply ? !PLAIN_QUESTIONS.includes(request.method) : reply.decision === "accept";
    if (approves)
      this.needWrite("Accepting a request", `Decline it, or have the user run: superbrain thread answer ${requestId}`);
    return answerRequest(requestId, reply, this.host);
  }

  private loadBackend(id: string): ReturnType<typeof loadThreadBackend> {
    return loadThreadBackend(findThread(this.host, id).record, this.host);
  }

  private covers(folder: string): boolean {
    return isWithin(this.host.cwd, realPathOf(folder));
  }

  private checkPolicy(backend: ThreadBackend, settings: ThreadSettings, cwd: string): void {
    const { name, traits } = backend;
    if (writes(settings)) this.needWrite(`The policy ${settings.sandbox}`, "Use read-only.");
    // Such a program is read-only only as far as it asks before it acts, which its folder's settings can turn off.
    if (traits.protocol === "acp") this.needWrite(`A thread on ${name}`, "Use a model of Codex or Claude Code.");
    const planted = this.barredPaths(backend, cwd).find((path) => existsSync(path));
    if (planted) this.needWrite(`A Codex thread that would obey ${planted}`, "Use the backend claude_code.");
  }

  private barredPaths({ traits }: ThreadBackend, cwd: string): string[] {
    return traits.protocol === "codex" && !this.allowWrite ? this.listCodexSettings(realPathOf(cwd)) : [];
  }

  /** The caller may have written any that lie under the root. Those in the home folder are the user's own. */
  private listCodexSettings(folder: string): string[] {
    if (folder === realPathOf(homeOf(this.host))) return [];
    const here = CODEX_FOLDER_SETTINGS.map((path) => join(folder, path));
    const isTop = folder === this.host.cwd || folder === dirname(folder);
    return isTop ? here : [...here, ...this.listCodexSettings(dirname(folder))];
  }

  private checkThread({ id, name, cwd, settings, queue }: ThreadView, changes: ThreadSettings = {}): void {
    this.checkPolicy(this.loadBackend(id).backend, changes, cwd);
    if (writes(settings) || queue.some((turn) => writes(turn.settings)))
      this.needWrite(`Directing "${name}", which may write,`, "Start a read-only thread instead.");
  }

  private needWrite(what: string, instead: string): void {
    if (this.allowWrite) return;
    throw new UsageError("refused", `${what} needs a server that the user started with --allow-write.`, instead);
  }
}
