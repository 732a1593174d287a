import { UsageError } from "../../base/errors.js";
import { listed } from "../../base/text.js";
import type { Reply } from "../../seats/backend.js";
import type { ProgressEvent } from "../../seats/events.js";
import type { AgentRequest } from "../../seats/session/driver.js";
import type { AgentQuestion } from "../../seats/session/thread.js";
import { newId } from "../protocol.js";

export const DECLINE: Reply = { decision: "decline" };
const CANCEL: Reply = { decision: "cancel" };
const OUTCOMES = { accept: "accepted", decline: "declined", cancel: "cancelled" };

interface Open {
  questions: AgentQuestion[] | undefined;
  timer: NodeJS.Timeout;
  resolve(reply: Reply): void;
}

function checkReply(id: string, questions: AgentQuestion[] | undefined, reply: Reply): void {
  const refuse = (message: string, hint: string): never => {
    throw new UsageError("bad_usage", message, hint);
  };
  if (!("answers" in reply)) {
    if (questions && reply.decision === "accept")
      refuse(`${id} is a question.`, "Give an answer to it, or decline it.");
    return;
  }
  if (!questions) refuse(`${id} asks for an approval.`, "Reply accept, decline or cancel.");
  for (const { id: key, question, options, closed } of questions ?? []) {
    const [given] = reply.answers[key] ?? [];
    if (given === undefined) refuse(`Question ${key} has no answer: ${question}`, "Answer every question.");
    else if (closed && !options.includes(given))
      refuse(`"${given}" is not on offer.`, `Choose ${listed(options, "or")}.`);
  }
}

/** The approvals and questions that one turn is blocked on. None is ever accepted here, only passed on or declined. */
export class Requests {
  private readonly open = new Map<string, Open>();

  /** With a `limitS` of 0, nobody is there to ask. */
  constructor(
    private readonly emit: (event: ProgressEvent) => void,
    private readonly limitS: number,
  ) {}

  ask({ summary, ...detail }: AgentRequest, withdrawn?: AbortSignal): Promise<Reply> {
    if (this.limitS === 0) {
      this.emit({ type: "notice", message: `Declined without asking: ${summary}` });
      return Promise.resolve(DECLINE);
    }
    return new Promise((resolve) => {
      const id = newId("r");
      const timer = setTimeout(
        () => this.settle(id, DECLINE, `declined after ${this.limitS} s without an answer`),
        this.limitS * 1000,
      );
      this.open.set(id, { questions: detail.questions, timer, resolve });
      withdrawn?.addEventListener("abort", () => this.settle(id, CANCEL, "withdrawn"));
      const expires_at = new Date(Date.now() + this.limitS * 1000).toISOString();
      const kind = detail.questions ? "question" : "approval";
      this.emit({ type: "request", request_id: id, kind, summary, detail: { ...detail, expires_at } });
    });
  }

  /** False if the request is no longer open. */
  answer(id: string, reply: Reply): boolean {
    const request = this.open.get(id);
    if (!request) return false;
    checkReply(id, request.questions, reply);
    this.settle(id, reply, "answers" in reply ? "answered" : OUTCOMES[reply.decision]);
    return true;
  }

  withdrawAll(): void {
    for (const id of this.open.keys()) this.settle(id, CANCEL, "withdrawn");
  }

  private settle(id: string, reply: Reply, outcome: string): void {
    const request = this.open.get(id);
    if (!request) return;
    this.open.delete(id);
    clearTimeout(request.timer);
    this.emit({ type: "request_settled", request_id: id, outcome });
    request.resolve(reply);
  }
}
