import { readErrorMessage } from "../base/errors.js";
import { computeHash } from "../base/hash.js";
import { clip, oneLine } from "../base/text.js";
import { maskedCopy } from "../runs/journal-masking.js";
import { withoutImages } from "../seats/loop/history.js";
import type { Message } from "../seats/loop/model.js";
import { type ConversationLink, saveLink, saveMessages } from "./conversations.js";
import type { AgentPlan } from "./plan.js";

const TITLE_CHARS = 80;

/** Stores what a later run needs to go on from this one. A full disk must not stop the run, so it never throws. */
export class ConversationKeeper {
  /** Why the conversation cannot be resumed, if it cannot. */
  fault: string | undefined;
  readonly link: ConversationLink;
  /** The vendor's session has not been given this run's instructions and tools. */
  instructionsChanged: boolean;
  /** Every message but the newest is final, and masking is too slow to repeat for all of them at each step. */
  private readonly masked = new WeakMap<Message, Message>();

  constructor(
    private readonly folder: string,
    runId: string,
    private readonly plan: AgentPlan,
  ) {
    const { profile, earlier, options, workspace, task, mask } = plan;
    const resumed = options.resume ? earlier : undefined;
    this.link = {
      version: 1,
      conversation: resumed?.conversation ?? runId,
      runtime: profile.runtime.name,
      seat: profile.runtime.seat.id,
      seat_spec: typeof profile.options.seat === "string" ? profile.options.seat : undefined,
      workspace,
      worktree: plan.worktree,
      title: resumed?.title ?? clip(oneLine(mask(task.instruction)), TITLE_CHARS),
      at: new Date().toISOString(),
      forked_from: resumed ? resumed.forked_from : earlier?.conversation,
      briefing: computeHash(JSON.stringify([plan.instructions, plan.tools]) + (plan.systemPrompt ?? "")),
      vendor: earlier?.vendor,
      borrowed: resumed ? resumed.borrowed : earlier?.vendor && true,
    };
    this.instructionsChanged = this.link.briefing !== earlier?.briefing;
    if (profile.runtime.name === "loop") this.keepMessages(plan.messages);
    this.storing(() => saveLink(folder, this.link));
  }

  keepSession(vendor: ConversationLink["vendor"]): void {
    Object.assign(this.link, { vendor, borrowed: undefined });
    this.instructionsChanged = false;
    this.storing(() => saveLink(this.folder, this.link));
  }

  /** Returns a function that goes back to the session as it is now, for a start that came to nothing. */
  markSession(): () => void {
    const { instructionsChanged } = this;
    const { vendor, borrowed } = this.link;
    return () => {
      Object.assign(this.link, { vendor, borrowed });
      this.instructionsChanged = instructionsChanged;
    };
  }

  keepMessages(messages: readonly Message[]): void {
    const stored = messages.map((message, index) => {
      const copy = this.masked.get(message) ?? this.maskedMessage(message);
      if (index < messages.length - 1) this.masked.set(message, copy);
      return copy;
    });
    this.storing(() => saveMessages(this.folder, stored));
  }

  /** A thought is signed, so one that holds a secret goes whole. */
  private maskedMessage(message: Message): Message {
    const { masker } = this.plan.profile;
    if (message.role !== "assistant") return maskedCopy(withoutImages(message), masker);
    const parts = message.parts
      .filter((part) => part.type !== "reasoning" || masker(part.text).found.length === 0)
      .map(({ echo, ...part }) => ({ ...maskedCopy(part, masker), echo }));
    return { role: "assistant", parts };
  }

  private storing(save: () => void): void {
    try {
      save();
    } catch (error) {
      this.fault = `The conversation could not be fully saved: ${readErrorMessage(error)}`;
    }
  }
}
