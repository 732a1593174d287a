import * as z from "zod";
import type { Host } from "../../base/host.js";
import { type Captured, capture } from "../../process/capture.js";
import { findProgram } from "../../process/executable.js";
import { DEFAULT_TOOL_OUTPUT_CHARS } from "../../seats/loop/session.js";
import { type Tool, type ToolContext, typedTool, withoutMiddle } from "../../seats/loop/tool.js";

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 600_000;
const MAX_OUTPUT_BYTES = 5_000_000;

function describeEnding({ ending }: Captured, timeoutMs: number): string {
  if (ending === "timeout") return `It was ended after ${timeoutMs} ms.`;
  if (ending === "output_limit") return `It was ended after writing ${MAX_OUTPUT_BYTES} bytes.`;
  if (ending === "cancelled") return "It was stopped.";
  if (ending.spawnError) return `It could not be started (${ending.spawnError}).`;
  return ending.signal ? `It was ended by ${ending.signal}.` : `Exit code ${ending.code}`;
}

export const timeoutSchema = z
  .int()
  .positive()
  .max(MAX_TIMEOUT_MS)
  .optional()
  .describe("Milliseconds; two minutes by default.");

interface ShellCommand {
  command: string;
  /** They follow the command as they are: the shell never reads them. */
  args?: string[] | undefined;
  timeout?: number | undefined;
}

/** Runs in `host.cwd` with `host.env`, and in no sandbox. Throws unless the command succeeds. */
export async function runInShell(
  { command, args = [], timeout: timeoutMs = DEFAULT_TIMEOUT_MS }: ShellCommand,
  host: Host,
  mask: (text: string) => string,
  { callId, signal, emit }: ToolContext,
): Promise<string> {
  const shell = findProgram("bash", host) ?? findProgram("sh", host);
  if (!shell) throw new Error("Neither bash nor sh is on PATH.");
  const script = args.length > 0 ? [`${command} "$@"`, "sh", ...args] : [command];
  const result = await capture(
    { command: shell.command, args: [...shell.leadingArgs, "-c", ...script], cwd: host.cwd, env: host.env },
    { timeoutMs, maxBytes: MAX_OUTPUT_BYTES, signal },
  );
  const output = mask([result.stdout.trimEnd(), result.stderr.trimEnd()].filter(Boolean).join("\n"));
  emit({
    type: "command",
    call_id: callId,
    command: [command, ...args].join(" "),
    output: withoutMiddle(output, DEFAULT_TOOL_OUTPUT_CHARS),
    exit_code: typeof result.ending === "object" ? result.ending.code : null,
  });
  if (!result.ok) throw new Error(`${output}\n${describeEnding(result, timeoutMs)}`.trimStart());
  return output;
}

export function bashTool(host: Host, mask: (text: string) => string): Tool {
  return typedTool({
    name: "Bash",
    description:
      "Runs a command in a new shell in the workspace, with no input. Whatever it starts in the background ends with it.",
    readOnly: false,
    input: z.object({ command: z.string().min(1), timeout: timeoutSchema }),
    run: (input, context) => runInShell(input, host, mask, context),
  });
}
