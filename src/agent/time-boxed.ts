import { createContext, Script } from "node:vm";
import { errnoOf } from "../contracts/errors.js";

const LIMIT_MS = 2000;
const script = new Script("work()");
const context = createContext({});

/**
 * Runs a match against a pattern that a model wrote, which can backtrack for years. vm is no sandbox here: its
 * timeout is the one way to interrupt a regular expression without a second thread.
 */
export function timeBoxed<Value>(work: () => Value): Value {
  context.work = work;
  try {
    return script.runInContext(context, { timeout: LIMIT_MS });
  } catch (error) {
    // The error comes from the other context, so it is no instance of our Error.
    if (errnoOf(Object.assign(new Error(), error)) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Error("The pattern takes too long to match. Use a simpler one, without nested or adjacent repetition.");
  } finally {
    context.work = undefined;
  }
}
