import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import { UsageError } from "../../base/errors.js";
import type { LoopOptions } from "../../seats/agent.js";
import { tell } from "../print.js";

/** One question at a time, although several agents and parallel tools may ask together. */
let lastQuestion: Promise<unknown> = Promise.resolve();

export function ask(text: string): Promise<string> {
  const answer = lastQuestion.then(async () => {
    // Lets the progress lines that lead up to the question be printed first.
    await setImmediate();
    tell(text);
    if (process.stdin.readableEnded) return "";
    // The terminal's own line editing is left on, so that Ctrl-C stays a signal.
    const lines = createInterface({ input: process.stdin, terminal: false });
    return new Promise<string>((resolve) => lines.once("line", resolve).once("close", () => resolve(""))).finally(() =>
      lines.close(),
    );
  });
  lastQuestion = answer;
  return answer;
}

export function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Undefined when nobody is there to answer. */
export function terminalQuestions(): LoopOptions["askUser"] {
  if (!hasTerminal()) return undefined;
  return async ({ question, options = [] }) => {
    const answer = (
      await ask([question, ...options.map((option, index) => `  ${index + 1}. ${option}`)].join("\n"))
    ).trim();
    return options[Number(answer) - 1] ?? (answer || "The user gave no answer.");
  };
}

export function terminalConfirmation(): LoopOptions["canUseTool"] {
  if (!hasTerminal()) {
    throw new UsageError(
      "bad_usage",
      "--confirm needs a terminal to ask in.",
      "Use --policy and --allow-tool instead.",
    );
  }
  // The input is shown whole: what is cut could be the part that matters.
  return async ({ tool, input, read_only }) =>
    read_only || /^y(es)?$/i.test((await ask(`${tool} ${JSON.stringify(input, null, 2)}\nAllow it? [y/N]`)).trim());
}
