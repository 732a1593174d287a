/** Turns callbacks into a stream for one reader. What is pushed after `end` is dropped. */
export class EventQueue<Event> implements AsyncIterable<Event> {
  private waiting: Event[] = [];
  private ended = false;
  private wake: (() => void) | undefined;

  push(event: Event): void {
    if (this.ended) return;
    this.waiting.push(event);
    this.wake?.();
  }

  end(): void {
    this.ended = true;
    this.wake?.();
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Event> {
    while (this.waiting.length > 0 || !this.ended) {
      if (this.waiting.length === 0) {
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
      }
      const batch = this.waiting;
      this.waiting = [];
      yield* batch;
    }
  }
}
