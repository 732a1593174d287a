import type { CallName } from "../runs/call-name.js";
import type { Conversation, TurnExtras } from "../seats/backend.js";
import type { TableSeat } from "./stage.js";

/** A run's conversations: one for each call, or one in all for a seat that remembers its earlier turns. */
export class Conversations {
  private readonly opened: Conversation[] = [];
  private readonly lasting = new Map<TableSeat, Conversation>();
  private readonly early = new Map<string, Conversation>();

  constructor(private readonly onLateWarning: (name: CallName, message: string) => void) {}

  take(seat: TableSeat, name: CallName): { conversation: Conversation; remembered: boolean } {
    const lasting = this.lasting.get(seat);
    const conversation = lasting ?? this.early.get(name.call) ?? this.open(seat, name);
    if (seat.backend.remembers) this.lasting.set(seat, conversation);
    return { conversation, remembered: lasting !== undefined };
  }

  /** Starts the program for a call that will probably come. */
  startEarly(seat: TableSeat, name: CallName, extras: TurnExtras): void {
    if (seat.backend.remembers || this.early.has(name.call)) return;
    const conversation = this.open(seat, name);
    this.early.set(name.call, conversation);
    conversation.warm?.(extras);
  }

  async close(): Promise<void> {
    await Promise.all(this.opened.map((conversation) => conversation.close()));
  }

  private open({ backend }: TableSeat, name: CallName): Conversation {
    const conversation = backend.open({ onLateWarning: (message) => this.onLateWarning(name, message) });
    this.opened.push(conversation);
    return conversation;
  }
}
