import { EventQueue } from "./event-queue.js";

/** Await it for the result; iterate over it, once, for the events. The work goes on either way. */
export type Running<Event, Result> = Promise<Result> & AsyncIterable<Event>;

/** Starts `work` at once. Its events wait for a reader, so none is missed by one that comes late. */
export function startRunning<Event, Result>(
  work: (emit: (event: Event) => void) => Promise<Result>,
): Running<Event, Result> {
  const events = new EventQueue<Event>();
  const result = work((event) => events.push(event)).finally(() => events.end());
  async function* eventsThenFailure(): AsyncGenerator<Event> {
    // A reader gets the rejection from its loop, and may never await the promise.
    result.catch(() => {});
    yield* events;
    await result;
  }
  return Object.assign(result, { [Symbol.asyncIterator]: eventsThenFailure });
}
