import { readErrorMessage } from "../../base/errors.js";
import type { HookEvents, HookName, Hooks } from "../agent-hooks.js";
import { seatError } from "../seat-error.js";
import { Halt, unlessAborted } from "./halt.js";

/** Resolves with the reason if the hook blocks. */
export type Fire = <Name extends HookName>(name: Name, event: HookEvents[Name]) => Promise<string | undefined>;

/** Runs a guard of the caller's. One that throws has not said yes, so the run ends. */
export async function askGuard<Value>(name: string, signal: AbortSignal, guard: () => Value): Promise<Awaited<Value>> {
  try {
    return await unlessAborted(signal, guard);
  } catch (error) {
    if (error instanceof Halt) throw error;
    throw new Halt(
      "error",
      seatError("exit_failure", `${name} threw: ${readErrorMessage(error)}`, "Mend that callback."),
    );
  }
}

export function hookRunner(hooks: Hooks, signal: AbortSignal): Fire {
  return async (name, event) => {
    const hook = hooks[name];
    if (!hook) return undefined;
    const verdict = await askGuard(`The ${name} hook`, signal, () => hook(event));
    return verdict?.block === undefined ? undefined : verdict.block || `The ${name} hook blocked this.`;
  };
}
