import * as z from "zod";
import type { Host } from "../../base/host.js";
import { type Tool, typedTool } from "../../seats/loop/tool.js";
import { COMMAND_TOOL } from "../../seats/loop/tool-names.js";
import { runInShell, timeoutSchema } from "./bash.js";

const TAKES_ARGUMENTS = /\s+\*$/;

/**
 * The model picks from a list and writes no shell text. Claude Code's own Bash with allow rules would also run
 * whatever its permission mode, or a rule in the user's settings, lets through.
 */
export function runCommandTool(allowed: readonly string[], host: Host, mask: (text: string) => string): Tool {
  // A model sees only masked text, so that is what it names a command by.
  const commands = allowed.map((written) => {
    const command = written.trim().replace(TAKES_ARGUMENTS, "");
    return { name: mask(command), command, takesArguments: command !== written.trim() };
  });
  const catalogue = commands.map(({ name, takesArguments }) => `- ${name}${takesArguments ? " (takes args)" : ""}`);
  return typedTool({
    name: COMMAND_TOOL,
    description: `Runs one of these commands in the workspace, with no input:\n${catalogue.join("\n")}`,
    readOnly: false,
    input: z.object({
      command: z.enum(commands.map(({ name }) => name)),
      args: z.array(z.string()).optional().describe("Passed on as they are; no shell expands them."),
      timeout: timeoutSchema,
    }),
    async run({ command: wanted, args = [], timeout }, context) {
      const chosen = commands.find(({ name, takesArguments }) => name === wanted && (takesArguments || !args.length));
      if (!chosen) throw new Error(`${wanted} is allowed only without arguments.`);
      return (await runInShell({ command: chosen.command, args, timeout }, host, mask, context)) || "(no output)";
    },
  });
}
