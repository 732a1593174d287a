// Keeps track of which instructions the vendor's conversation has been given.
import type { ThreadRecord } from "../state/journal.js";
import type { LaunchRequest } from "./launch.js";

type StoredSession = NonNullable<ThreadRecord["session"]>;

/** The conversation that has just been opened, and what must go before its next prompt. */
export function briefSession(
  { session: known, forked_from }: ThreadRecord,
  id: string,
  { backend, settings: { instructions } }: LaunchRequest,
): { session: StoredSession; preamble: string[] } {
  // ACP has no place for instructions, and no protocol replaces those of a conversation that has begun.
  const takesInstructions = backend.traits.protocol !== "acp" && forked_from === undefined;
  const fresh = { id, instructions: takesInstructions ? instructions : undefined, has_history: false };
  const session = known?.id === id ? known : fresh;
  const isUntold = instructions && session.instructions !== instructions;
  return { session, preamble: isUntold ? [`Follow these instructions from now on:\n${instructions}`] : [] };
}

/** Only a completed turn shows that the conversation holds what it was told. Undefined if that is on record already. */
export function confirmBriefing({ session, settings: { instructions } }: ThreadRecord): StoredSession | undefined {
  if (!session || (session.has_history && session.instructions === instructions)) return undefined;
  return { id: session.id, instructions, has_history: true };
}
