import * as z from "zod";
import { messageOf, UsageError } from "../base/errors.js";
import type { ToolDefinition } from "../seats/agent.js";
import { unlessAborted } from "../seats/loop/halt.js";
import { type Tool, typedTool } from "../seats/loop/tool.js";
import { BUILT_IN_TOOLS, MAX_TOOL_NAME_BYTES } from "../seats/loop/tool-names.js";
import { SERVED_PREFIX } from "../seats/tool-server-name.js";

const LONGEST_NAME = MAX_TOOL_NAME_BYTES - SERVED_PREFIX.length;

function badTool(name: unknown, problem: string, hint: string): UsageError {
  return new UsageError("bad_usage", `The tool "${String(name)}" ${problem}.`, hint);
}

/** The rules are Codex's, the strictest of the three, so that a tool never works on only some of them. */
function checkName(name: string): void {
  if (typeof name !== "string" || !/^[A-Za-z]\w*$/.test(name)) {
    throw badTool(
      name,
      "has a name that Codex refuses",
      "Start with a letter, and use letters, digits and _; no hyphen.",
    );
  }
  if (name.length > LONGEST_NAME) {
    const problem = `is too long: Codex allows ${MAX_TOOL_NAME_BYTES} bytes for a name with its prefix ${SERVED_PREFIX}`;
    throw badTool(name, problem, `Use at most ${LONGEST_NAME} characters.`);
  }
  if (BUILT_IN_TOOLS.includes(name) || name.startsWith("mcp__")) {
    throw badTool(name, "has a name that is kept for built-in and MCP tools", "Choose another.");
  }
}

/** Checks a caller's tool and turns it into one that the loop or the tool server can run. */
export function customTool(definition: ToolDefinition): Tool {
  const { name, description, input, readOnly = false } = definition;
  checkName(name);
  if (typeof description !== "string" || typeof definition.run !== "function" || !(input instanceof z.ZodObject)) {
    throw badTool(name, "is not complete", "Give it a description, an input made with zod 4's z.object(), and run().");
  }
  try {
    return typedTool({
      name,
      description,
      input,
      readOnly,
      async run(given, { signal }) {
        const value = await unlessAborted(signal, () => definition.run(given, { signal }));
        return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
      },
    });
  } catch (error) {
    throw badTool(name, `has an input that no model can give: ${messageOf(error)}`, "Use only JSON's types.");
  }
}
