import type { Failed, TerminalEvent, Usage } from "../../events.js";
import { failedForOutput } from "../../parsing/failure.js";
import type { Parser } from "../../parsing/parser.js";
import type { ServerTask } from "../vendor.js";
import { createAgentParser } from "./agent.js";
import { type Notification, readNotification, translateForExec } from "./agent-notifications.js";
import { toUsage } from "./usage.js";

/** Follows an agent's one turn on `codex app-server`. */
export class AgentServerTurn {
  /** Set while the server is at work on the turn. */
  id: string | undefined;
  /** Resolves when the turn's outcome is known, or with a failure when it has written too much. */
  readonly ended: Promise<Failed | undefined>;
  private end = (_failure?: Failed): void => {};
  /** Of what the parser has read. Streamed pieces are not counted, since their items repeat them. */
  private bytes = 0;
  private onCommandsEnded = (): void => {};
  private readonly parser: Parser;
  private readonly commands = new Set<string>();
  /** Held back until `finish`, since the parser reads nothing after it and commands may still report. */
  private completion: Notification | undefined;
  /** Of the whole thread. */
  private usage: Usage | undefined;

  constructor(
    private readonly threadId: string,
    private readonly task: Pick<ServerTask, "workspace" | "emit" | "maxOutputBytes">,
  ) {
    this.parser = createAgentParser(task.workspace);
    this.ended = new Promise((resolve) => {
      this.end = resolve;
    });
    this.parse({ type: "thread.started", thread_id: threadId });
  }

  get hasCommands(): boolean {
    return this.commands.size > 0;
  }

  accept(method: string, params: unknown): void {
    const notification = readNotification(method, params, this.threadId);
    if (!notification) return;
    switch (notification.method) {
      case "turn/started":
        this.id = notification.params.turn.id;
        return;
      case "thread/tokenUsage/updated":
        // A resumed thread first repeats its earlier count.
        if (this.id) this.usage = toUsage(notification.params.tokenUsage.total);
        return;
      case "item/commandExecution/outputDelta": {
        const { itemId, delta } = notification.params;
        if (this.commands.has(itemId)) this.task.emit({ type: "command_output", call_id: itemId, output: delta });
        return;
      }
      case "turn/completed":
        this.completion ??= notification;
        this.id = undefined;
        this.end();
        return;
      default:
        this.parse(translateForExec(notification));
    }
  }

  commandsEnded(): Promise<void> {
    return new Promise((resolve) => {
      this.onCommandsEnded = resolve;
      if (!this.hasCommands) resolve();
    });
  }

  /** `failure` is what cut the turn short, if anything did. An answer that arrived all the same is kept. */
  finish(failure: Failed | undefined): TerminalEvent {
    const { completion, usage } = this;
    if (completion) this.parse({ ...translateForExec(completion), usage });
    const parsed = this.parser.finish({ code: undefined, stdout: "", stderr: "", stray: [] });
    return parsed.type === "completed" ? { ...parsed, usage } : { ...parsed, ...failure, usage };
  }

  private parse(value: object | undefined): void {
    this.bytes += Buffer.byteLength(JSON.stringify(value) ?? "");
    if (this.bytes > this.task.maxOutputBytes) {
      this.end(failedForOutput(this.task.maxOutputBytes));
      return;
    }
    for (const event of this.parser.accept?.(value) ?? []) {
      if (event.type === "tool_call" && event.name === "shell") this.commands.add(event.call_id);
      if (event.type === "command") this.commands.delete(event.call_id);
      this.task.emit(event);
    }
    if (!this.hasCommands) this.onCommandsEnded();
    if (this.parser.ending() === "final") this.end();
  }
}
