import { UsageError } from "../../base/errors.js";
import type { Reply } from "../../seats/backend.js";
import {
  isActive,
  type ListedThread,
  type PendingRequest,
  type ThreadSettings,
  type ThreadView,
  withChanges,
} from "../../seats/session/thread.js";
import { resolveModel, withExtraModels } from "../choice.js";
import { type InboxDelivery, steerSession } from "../terminal/sessions.js";
import { answerRequest } from "./control.js";
import { addBaseInstructions, chooseWithDefaults, type ThreadDefaults } from "./defaults.js";
import type { CallerPolicy } from "./policy.js";
import { threadStatus } from "./reading.js";
import { type StartedThread, type StartOptions, startThread } from "./start.js";
import { configureThread, type Delivery, resumeThread, sendToThread } from "./turns.js";
import { VisibleThreads } from "./visible-threads.js";

/** The agent's own questions. An answer to any other, such as an MCP server's form, lets something go ahead. */
const PLAIN_QUESTIONS = ["item/tool/requestUserInput", "can_use_tool"];

type Start = Pick<StartOptions, "name" | "prompt" | "cwd" | "backend" | "agentName" | "fork"> & {
  settings: ThreadSettings;
};

export interface ThreadMessage {
  prompt: string;
  settings: ThreadSettings;
  ifBusy: "queue" | "steer" | "interrupt";
  /** Refuses unless this is the running turn. */
  turnId?: string | undefined;
}

/** Threads for a caller that is a model, within what its policy allows. */
export class ThreadAccess extends VisibleThreads {
  constructor(
    policy: CallerPolicy,
    readonly defaults: ThreadDefaults,
  ) {
    super(policy);
  }

  /** A session may have any policy, and we cannot see which. */
  steerSession(session: ListedThread, prompt: string, interrupt: boolean): Promise<InboxDelivery> {
    this.policy.needWrite("Steering a session from a terminal", "Start a thread with fork instead.");
    return steerSession(session, prompt, { interrupt }, this.host);
  }

  start({ cwd: given, ...options }: Start): Promise<StartedThread> {
    const cwd = this.policy.folder(given);
    if (this.policy.isWholeDisk) {
      const hint = "Ask the user to register the server as: superbrain mcp --threads --root PROJECT_FOLDER";
      throw new UsageError("refused", "No thread is started while the root folder is the whole disk.", hint);
    }
    const asked = { backend: options.backend, model: options.settings.model };
    const { backend, model, defaults } = chooseWithDefaults(asked, this.defaults, this.host);
    const instructions = options.settings.instructions ?? this.defaults.instructions;
    const own = addBaseInstructions({ ...options.settings, model, instructions }, this.defaults, true);
    const settings = withChanges(defaults.settings ?? {}, own);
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
      { settings: addBaseInstructions(given, this.defaults), models: this.defaults.models },
      this.host,
    );
  }

  async send(thread: ThreadView, { prompt, settings: given, ifBusy, turnId }: ThreadMessage): Promise<Delivery> {
    const { host } = this;
    const { models } = this.defaults;
    const settings = addBaseInstructions(given, this.defaults);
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
}
