// Shared by the tests of threads on the real CLIs.
import { expect, onTestFinished } from "vitest";
import type { ModelRequest, Reply } from "../support/model-service/protocol.js";
import { sandbox } from "./harness.js";

/** The marked words that the model has been sent in this conversation, in order. */
export function heardIn({ messages, toolResults }: ModelRequest): string {
  const said = [...messages.filter(({ role }) => role === "user"), ...toolResults].map(({ text }) => text).join(" ");
  return [...new Set(said.match(/SAY_\w+/g))].join(" ") || "nothing";
}

/** A CLI's own request, such as for a title. Most offer no tools, but Qwen's for memories and suggestions do. */
function isSideRequest({ tools, system, lastUserText }: ModelRequest): boolean {
  return (
    tools.length === 0 ||
    system.startsWith("You are now acting as the managed memory") ||
    lastUserText.startsWith("[SUGGESTION MODE")
  );
}

/** A sandbox whose model repeats the marked words that it has heard, unless `next` has scripted its reply. */
export async function threadSandbox() {
  const scripted: ((request: ModelRequest) => Reply | Promise<Reply>)[] = [];
  const box = await sandbox(
    (request) => (isSideRequest(request) ? undefined : scripted.shift()?.(request)) ?? heardIn(request),
  );
  const thread = async (...args: string[]) => JSON.parse((await box.superbrain(["thread", ...args, "--json"])).stdout);
  onTestFinished(async () => void (await thread("shutdown")));

  return Object.assign(box, {
    thread,
    next: (...replies: Reply[]) => scripted.push(...replies.map((reply) => () => reply)),
    /** Keeps the next reply back until its client leaves or `release` is called. */
    hold() {
      let release = () => {};
      let arrived = false;
      scripted.push(async ({ clientGone }) => {
        arrived = true;
        await Promise.race([clientGone, new Promise<void>((resolve) => (release = resolve))]);
        return "held";
      });
      return { reached: () => expect.poll(() => arrived).toBe(true), release: () => release() };
    },
  });
}
