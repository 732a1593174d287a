import * as z from "zod";
import { readJsonLines } from "../../../base/json-lines.js";
import type { ProgressEvent } from "../../events.js";
import type { StoppedRun } from "../vendor.js";
import { codexTranscripts } from "./session-transcript.js";

const endedCommandSchema = z.object({
  payload: z.object({
    started_at_ms: z.number(),
    completed_at_ms: z.number(),
    item: z.object({
      type: z.literal("CommandExecution"),
      command: z.array(z.string()),
      aggregated_output: z.string(),
    }),
  }),
});
const inputSchema = z.object({ command: z.string() });

/** The transcript has a command's words, and `codex exec` prints them quoted for a shell, under another id. */
function withoutQuoting(command: string): string {
  return command.replace(/['"\\\s]/g, "");
}

/** `codex exec` prints nothing of the commands that a signal ends, but it saves their output in its transcript. */
export function readStoppedCommands({ host, sessionId, stoppedAt, openCalls }: StoppedRun): ProgressEvent[] {
  const path = codexTranscripts.listFiles(host).find(({ id }) => id === sessionId)?.path;
  const ended = (path ? readJsonLines(path).values : [])
    .flatMap((line) => endedCommandSchema.safeParse(line).data?.payload ?? [])
    .filter(({ completed_at_ms }) => completed_at_ms >= stoppedAt)
    .sort((a, b) => a.started_at_ms - b.started_at_ms);
  return openCalls.flatMap(({ call_id, input }): ProgressEvent[] => {
    const command = inputSchema.safeParse(input).data?.command ?? "";
    // Commands with the same text are paired in the order of their starts.
    const index = ended.findIndex(({ item }) => withoutQuoting(item.command.join("")) === withoutQuoting(command));
    const [saved] = index === -1 ? [] : ended.splice(index, 1);
    return saved ? [{ type: "command", call_id, command, output: saved.item.aggregated_output, exit_code: null }] : [];
  });
}
