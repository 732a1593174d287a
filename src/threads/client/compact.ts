import { clip } from "../../base/text.js";
import type { ListedThread, TurnView } from "../../seats/session/thread.js";

const PROMPT_CHARS = 200;

/** How much of an answer is shown unless the whole is asked for. */
export const TEXT_CHARS = { listed: 200, shown: 1200, awaited: 8000 };

export type ShownTurn = TurnView & { truncated?: true | undefined };
export type ShownThread = ListedThread & { turn?: ShownTurn | undefined };

/** `truncated` says that the answer was cut. */
export function compactTurn(turn: TurnView, textChars: number): ShownTurn {
  const truncated = turn.text.length > textChars || undefined;
  return { ...turn, prompt: clip(turn.prompt, PROMPT_CHARS), text: clip(turn.text, textChars), truncated };
}

/** A request's summary and diff are never cut: nobody should approve a command of which they saw half. */
export function compactThread(thread: ListedThread, textChars: number): ShownThread {
  const { settings, turn, queue, requests } = thread;
  return {
    ...thread,
    settings: settings && {
      ...settings,
      instructions: settings.instructions && clip(settings.instructions, PROMPT_CHARS),
    },
    turn: turn && compactTurn(turn, textChars),
    queue: queue.map((item) => ({ ...item, prompt: clip(item.prompt, PROMPT_CHARS) })),
    requests: requests.map((request) => ({ ...request, params: undefined })),
  };
}
