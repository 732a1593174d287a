import { seatsThatAnswered } from "../runs/fold.js";
import type { Stop } from "../runs/header.js";
import { stopFor } from "../runs/stop.js";
import type { Conversation } from "../seats/backend.js";
import type { SeatError } from "../seats/events.js";
import { seatError } from "../seats/seat-error.js";
import type { Question } from "./call.js";
import { PeerView } from "./peer-view.js";
import { chairPrompt, firstPrompt, reviewPrompt } from "./prompts.js";
import { playRound } from "./round.js";
import type { Player, Sitting } from "./sitting.js";

/** The protocol. It makes only the calls that the record lacks, so it both holds a consultation and resumes one. */
class Consultation {
  private readonly stopper = new AbortController();
  private stopped: Stop | undefined;
  private readonly conversations: Conversation[] = [];
  /** Where each seat's round 2 will go, for the seats asked in this sitting's round 1. */
  private readonly reviews = new Map<string, Conversation>();

  constructor(private readonly sitting: Sitting) {}

  async hold(): Promise<Stop | undefined> {
    const { signal, limits } = this.sitting;
    const tooFew = this.refuseIfTooFew();
    if (tooFew) return tooFew;
    const onAbort = (): void => this.stop(stopFor(signal.reason));
    signal.addEventListener("abort", onAbort);
    if (signal.aborted) onAbort();
    const message = `The total limit of ${limits.total_timeout_s} s ran out.`;
    const timer = setTimeout(() => this.stop({ reason: "total_timeout", message }), limits.total_timeout_s * 1000);
    try {
      await this.answerIndependently();
      if (this.sitting.header.planned_rounds > 1 && this.hasQuorum(1)) await this.review();
      if (this.hasQuorum(this.sitting.header.planned_rounds)) await this.synthesise();
      return this.stopped;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
      await Promise.all(this.conversations.map((conversation) => conversation.close()));
    }
  }

  /** Quota is not spent on a consultation that cannot reach its quorum. */
  private refuseIfTooFew(): Stop | undefined {
    const { players, header } = this.sitting;
    const missing = this.yetToAnswer(1).filter(({ backend }) => backend.unavailable);
    if (players.length - missing.length >= header.quorum) return undefined;
    for (const { id, backend } of missing) {
      if (backend.unavailable)
        this.sitting.record({ type: "call_refused", seat: id, round: 1, error: backend.unavailable });
    }
    const message = `${players.length - missing.length} of ${players.length} seats can be asked and the quorum is ${header.quorum}, so nothing was sent.`;
    return { reason: "too_few_seats", message };
  }

  private async answerIndependently(): Promise<void> {
    const { header, limits } = this.sitting;
    const prompt = firstPrompt(header);
    const reviewFollows = header.planned_rounds > 1;
    const questions = this.yetToAnswer(1).map((player): Question => {
      const conversation = this.open(player, 1);
      const review = reviewFollows ? (player.backend.remembers ? conversation : this.open(player, 2)) : undefined;
      if (review) this.reviews.set(player.id, review);
      // Round 2's process starts while the model thinks, once round 1's has had the processor for its own start.
      return { player, name: { seat: player.id, round: 1 }, conversation, prompt, onStarted: () => review?.warm?.() };
    });
    await this.play(questions, this.answered(1).length, reviewFollows ? limits.total_timeout_s * 500 : undefined);
  }

  private async review(): Promise<void> {
    const { header, players } = this.sitting;
    const view = new PeerView(header, players, this.sitting.audit());
    const authors = this.answered(1);
    const reviewers = this.yetToAnswer(2).filter(({ id }) => authors.includes(id));
    const questions = reviewers.map((player): Question => {
      const { peers, own, answers } = view.forReviewer(player.id);
      const opened = this.reviews.get(player.id);
      const prompt = reviewPrompt(header, {
        own,
        peers: answers,
        remembered: player.backend.remembers && opened !== undefined,
      });
      return {
        player,
        name: { seat: player.id, round: 2 },
        conversation: opened ?? this.open(player, 2),
        prompt,
        peers,
      };
    });
    await this.play(questions, this.answered(2).length);
  }

  private async synthesise(): Promise<void> {
    const { header, players, chair } = this.sitting;
    const audit = this.sitting.audit();
    if (!chair || audit.chair?.rounds.some((round) => round.ok)) return;
    const { peers, answers } = new PeerView(header, players, audit).finalAnswers();
    const name = { seat: chair.id, round: header.planned_rounds + 1, chair: true } as const;
    await this.play(
      [
        {
          player: chair,
          name,
          conversation: this.open(chair, name.round),
          prompt: chairPrompt(header, answers),
          peers,
        },
      ],
      0,
    );
  }

  private play(questions: Question[], kept: number, shareMs?: number): Promise<void> {
    return playRound(this.sitting, questions, {
      kept,
      shareMs,
      stop: this.stopper.signal,
      whyStopped: () => this.stopError(),
    });
  }

  private open({ id, backend }: Player, round: number): Conversation {
    const conversation = backend.open({
      onLateWarning: (message) =>
        this.sitting.record({ type: "warning", seat: id, round, message: this.sitting.mask(message).text }),
    });
    this.conversations.push(conversation);
    return conversation;
  }

  private answered(round: number): string[] {
    return seatsThatAnswered(this.sitting.audit(), round).map(({ id }) => id);
  }

  private yetToAnswer(round: number): Player[] {
    const answered = this.answered(round);
    return this.sitting.players.filter(({ id }) => !answered.includes(id));
  }

  private hasQuorum(round: number): boolean {
    return !this.stopped && this.answered(round).length >= this.sitting.header.quorum;
  }

  private stop(why: Stop): void {
    this.stopped ??= why;
    this.stopper.abort();
  }

  private stopError(): SeatError {
    const { reason, message = "" } = this.stopped ?? {};
    return reason === "total_timeout"
      ? seatError("timeout", message, "Raise --total-timeout or limits.total_timeout_s.")
      : seatError("cancelled", message, `Run: superbrain resume ${this.sitting.header.id}`);
  }
}

/** Resolves, once no seat is left running, with what stopped the consultation early, if anything did. */
export function holdConsultation(sitting: Sitting): Promise<Stop | undefined> {
  return new Consultation(sitting).hold();
}
