import { readClock } from "../base/clock.js";
import { setDeadline } from "../base/deadline.js";
import type { Host } from "../base/host.js";
import { duration } from "../base/text.js";
import type { Limits } from "../config/schema.js";
import { createBackend } from "../consult/backends.js";
import type { TurnEvent } from "../seats/events.js";
import type { Seat } from "../seats/seat.js";
import { isTerminal } from "../seats/terminal-event.js";
import type { Check } from "./check.js";
import { createToolTest } from "./tool-use.js";

const PROMPT = "This is a connection test. Reply with the single word: OK";

/** Adds every event of the call to `events`. */
async function call(seat: Seat, prompt: string, events: TurnEvent[], limits: Limits, host: Host): Promise<Check> {
  const seconds = seat.timeout_s ?? limits.seat_timeout_s;
  const conversation = (await createBackend(seat, { host, maxOutputBytes: limits.max_output_bytes })).open();
  const timeUp = new AbortController();
  const cancelDeadline = setDeadline(() => timeUp.abort(), seconds * 1000);
  const startedAt = readClock();
  try {
    for await (const event of conversation.turn(prompt, timeUp.signal)) {
      events.push(event);
      if (!isTerminal(event)) continue;
      if (event.type === "completed") {
        return {
          name: "live call",
          status: "ok",
          message: `${event.model ?? "it"} answered in ${duration(readClock() - startedAt)}`,
        };
      }
      const { code, message, hint } = event.error;
      if (code !== "cancelled") return { name: "live call", status: "problem", message: `${code}: ${message}`, hint };
    }
    return {
      name: "live call",
      status: "problem",
      message: `timeout: no answer within ${seconds} s`,
      hint: "Check the network, or raise limits.seat_timeout_s.",
    };
  } finally {
    cancelDeadline();
    await conversation.close();
  }
}

/** One tiny real call, the way a consultation would make it. */
export async function checkLive(seat: Seat, limits: Limits, host: Host): Promise<{ call: Check; toolUse?: Check }> {
  // An API seat has only the tools that we give it.
  if (seat.kind === "api") return { call: await call(seat, PROMPT, [], limits, host) };
  const toolTest = createToolTest(seat, host);
  try {
    const events: TurnEvent[] = [];
    const result = await call(toolTest.seat, toolTest.prompt, events, limits, host);
    const toolUse = toolTest.judge(events);
    // A call that failed shows nothing by using no tool.
    return result.status === "ok" || toolUse.status !== "ok" ? { call: result, toolUse } : { call: result };
  } finally {
    toolTest.remove();
  }
}
