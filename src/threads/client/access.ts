import { UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { loadConfig } from "../../config/config.js";
import { realPathOf } from "../../material/paths.js";
import type { Reply } from "../../seats/backend.js";
import {
  isActive,
  type ListedThread,
  type PendingRequest,
  type ThreadSettings,
  type ThreadView,
  withChanges,
} from "../../seats/session/thread.js";
import { chooseBackend, findBackend, resolveModel, withExtraModels } from "../choice.js";
import { readThreads } from "../state/journal.js";
import { findThreads } from "../state/lookup.js";
import { type InboxDelivery, listSessions, type SessionQuery, steerSession } from "../terminal/sessions.js";
import { answerRequest } from "./control.js";
import type { BackendDefaults, CallerPolicy, ThreadDefaults } from "./policy.js";
import { type ListOptions, listThreads, threadStatus } from "./reading.js";
import { type StartedThread, type StartOptions, startThread } from "./start.js";
import { configureThread, type Delivery, resumeThread, sendToThread } from "./turns.js";

/** The agent's own questions. An answer to any other, such as an MCP server's form, lets something go ahead. */
const PLAIN_QUESTIONS = ["item/tool/requestUserInput", "can_use_tool"];

type Start = Pick<StartOptions, "name" | "prompt" | "cwd" | "backend" | "agentName" | "fork"> & {
  settings: ThreadSettings;
};
type BackendChoice = ReturnType<typeof chooseBackend> & { defaults: BackendDefaults };

export interface ThreadMessage {
  prompt: string;
  settings: ThreadSettings;
  ifBusy: "queue" | "steer" | "interrupt";
  /** Refuses unless this is the running turn. */
  turnId?: string | undefined;
}

/** Threads for a caller that is a model, within what its policy allows. */
export class ThreadAccess {
  readonly host: Host;

  constructor(
    readonly policy: CallerPolicy,
    private readonly defaults: ThreadDefaults,
  ) {
    this.host = policy.host;
  }

  /** The most recently used first. */
  list({ cwd, ...options }: ListOptions): ThreadView[] {
    const wanted = cwd === undefined ? undefined : this.policy.folder(cwd);
    const folders = new Set(findThreads(this.host).flatMap(({ record }) => (record.seat ? [] : [record.cwd])));
    const usedAt = ({ turn, created_at }: ThreadView): number => Date.parse(turn?.started_at ?? created_at);
    return [...folders]
      .filter((folder) => (wanted === undefined ? this.policy.covers(folder) : wanted === realPathOf(folder)))
      .flatMap((folder) => listThreads({ ...options, cwd: folder }, this.host))
      .sort((a, b) => usedAt(b) - usedAt(a))
      .slice(0, options.limit);
  }

  byId(id: string): ThreadView {
    const record = readThreads(this.host).threads.get(id)?.record;
    if (record && !record.seat && this.policy.covers(record.cwd)) return threadStatus(id, this.host);
    throw new UsageError("not_found", `No thread under the root folder has the id ${id}.`, "List the threads again.");
  }

  /** How often each tag is used, on threads and on reports. */
  tagCounts(): Map<string, number> {
    const { threads, reports } = readThreads(this.host);
    const tags = [
      ...[...threads.values()].flatMap(({ record }) => (this.policy.covers(record.cwd) ? record.tags : [])),
      ...[...reports.values()].flatMap((report) => (this.policy.covers(report.project) ? report.tags : [])),
    ];
    const counts = new Map<string, number>();
    for (const tag of tags.sort()) counts.set(tag, (counts.get(tag) ?? 0) + 1);
    return counts;
  }

  /** Sessions from a terminal that work under the root. */
  listSessions({ cwd, ...query }: SessionQuery): ListedThread[] {
    if (this.policy.isWholeDisk) return [];
    const scope = { cwd: cwd && this.policy.folder(cwd), covers: (folder: string) => this.policy.covers(folder) };
    return listSessions({ ...query, ...scope }, this.host);
  }

  /** A session may have any policy, and we cannot see which. */
  steerSession(session: ListedThread, prompt: string, interrupt: boolean): Promise<InboxDelivery> {
    this.policy.needWrite("Steering a session from a terminal", "Start a thread with fork instead.");
    return steerSession(session, prompt, { interrupt }, this.host);
  }

  /** The backend of a new thread, and what the user has chosen for it. */
  chooseBackend(asked: { backend?: string | undefined; model?: string | undefined }): BackendChoice {
    const { backend: preferred, callerModel, models, byBackend } = this.defaults;
    const host = { ...this.host, env: { ...this.host.env, AGENT_MODEL: callerModel ?? this.host.env.AGENT_MODEL } };
    const backend = asked.backend ?? (asked.model === undefined ? preferred : undefined);
    const config = withExtraModels(loadConfig(undefined, host), models);
    const chosen = chooseBackend({ backend, model: asked.model }, config, host);
    // An endpoint needs no program of ours, so it settles what would otherwise depend on what is installed.
    const usesEndpoint = backend === undefined && chosen.model === undefined && byBackend.codex?.endpoint;
    const settled = usesEndpoint ? { ...chosen, backend: findBackend("codex", config) } : chosen;
    return { ...settled, defaults: byBackend[settled.backend.name] ?? {} };
  }

  start({ cwd: given, ...options }: Start): Promise<StartedThread> {
    const cwd = this.policy.folder(given);
    if (this.policy.isWholeDisk) {
      const hint = "Ask the user to register the server as: superbrain mcp --threads --root PROJECT_FOLDER";
      throw new UsageError("refused", "No thread is started while the root folder is the whole disk.", hint);
    }
    const { backend, model, defaults } = this.chooseBackend({
      backend: options.backend,
      model: options.settings.model,
    });
    const asked = {
      ...options.settings,
      model,
      instructions: options.settings.instructions ?? this.defaults.instructions,
    };
    const settings = withChanges(defaults.settings ?? {}, this.addBaseInstructions(asked, true));
    this.policy.checkPolicy(backend, settings, cwd);
    const { models } = this.defaults;
    return startThread(
      { ...defaults, ...options, backend: backend.name, settings, models, cwd, reuseName: true },
      this.host,
    );
  }

  configure(thread: ThreadView, given: ThreadSettings): Promise<void> {
    this.policy.checkThread(thread, given);
    return configureThread(
      thread.id,
      { settings: this.addBaseInstructions(given), models: this.defaults.models },
      this.host,
    );
  }

  async send(thread: ThreadView, { prompt, settings: given, ifBusy, turnId }: ThreadMessage): Promise<Delivery> {
    const { host } = this;
    const { models } = this.defaults;
    const settings = this.addBaseInstructions(given);
    const { backend, config } = this.policy.loadBackend(thread.id);
    this.policy.checkThread(thread, settings);
    const running = turnId ?? (isActive(thread.status) ? thread.turn?.id : undefined);
    if (ifBusy !== "queue" && running !== undefined) {
      const model = settings.model && resolveModel(backend, settings.model, withExtraModels(config, models));
      const current: Record<string, unknown> = thread.settings;
      const changed = Object.entries({ ...settings, model }).filter(([key, value]) => value !== current[key]);
      const changes = Object.fromEntries(changed.filter(([, value]) => value !== undefined));
      try {
        // The id holds the message to the turn that was checked.
        return await sendToThread(thread.id, prompt, { settings: changes, ifBusy, turnId: running, models }, host);
      } catch (error) {
        const latest = threadStatus(thread.id, host);
        if (turnId !== undefined || (isActive(latest.status) && latest.turn?.id === running)) throw error;
      }
    }
    // The user may change the thread's policy before this turn begins.
    const sandbox = this.policy.allowWrite ? settings.sandbox : "read-only";
    const own = { ...settings, sandbox, plan: settings.plan ?? false };
    const barred = this.policy.barredPaths(backend, thread.cwd);
    return sendToThread(thread.id, prompt, { settings: own, ifBusy: "queue", barred, models }, host);
  }

  /** Lets a queue that outlived its owner run on. */
  resume(thread: ThreadView): Promise<ThreadView> {
    if (thread.queue.length > 0) this.policy.checkThread(thread);
    return resumeThread(thread.id, this.host);
  }

  async answer(requestId: string, reply: Reply): Promise<PendingRequest> {
    const thread = this.list({ active: true }).find(({ requests }) => requests.some(({ id }) => id === requestId));
    const request = thread?.requests.find(({ id }) => id === requestId);
    if (!thread || !request) {
      const hint = "A request ends with its turn or its time limit. Look at the thread's progress again.";
      throw new UsageError("not_found", `No request ${requestId} is waiting.`, hint);
    }
    if ("answers" in reply) this.policy.checkThread(thread);
    const approves = "answers" in reply ? !PLAIN_QUESTIONS.includes(request.method) : reply.decision === "accept";
    if (approves)
      this.policy.needWrite(
        "Accepting a request",
        `Decline it, or have the user run: superbrain thread answer ${requestId}`,
      );
    return answerRequest(requestId, reply, this.host);
  }

  private addBaseInstructions(settings: ThreadSettings, isNew = false): ThreadSettings {
    const { baseInstructions } = this.defaults;
    if (!baseInstructions || (settings.instructions === undefined && !isNew)) return settings;
    return { ...settings, instructions: [baseInstructions, settings.instructions].filter(Boolean).join("\n\n") };
  }
}
