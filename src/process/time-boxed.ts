import { createContext, Script } from "node:vm";
import * as z from "zod";

const LIMIT_MS = 2000;
const SLOW_PATTERN = "The pattern takes too long to match. Use a simpler one, without nested or adjacent repetition.";
/** The error comes from the other context, so it is not an instance of our Error. */
const timeoutSchema = z.object({ code: z.literal("ERR_SCRIPT_EXECUTION_TIMEOUT") });

const script = new Script("work()");
const context = createContext({});

/**
 * Runs a match against a pattern that a model or a user wrote, which can backtrack for years. vm is not a sandbox here: its
 * timeout is the one way to interrupt a regular expression without a second thread.
 */
export function timeBoxed<Value>(work: () => Value, complaint = SLOW_PATTERN): Value {
  context.work = work;
  try {
    return script.runInContext(context, { timeout: LIMIT_MS });
  } catch (error) {
    throw timeoutSchema.safeParse(error).success ? new Error(complaint) : error;
  } finally {
    context.work = undefined;
  }
}
