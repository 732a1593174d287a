import * as z from "zod";
import { readErrorMessage, UsageError } from "../base/errors.js";
import type { JsonToolDefinition, ToolDefinition } from "../seats/agent.js";
import { unlessAborted } from "../seats/loop/halt.js";
import { type Tool, type ToolContext, typedTool } from "../seats/loop/tool.js";
import { BUILT_IN_TOOLS, MAX_TOOL_NAME_BYTES } from "../seats/loop/tool-names.js";
import { SERVED_PREFIX } from "../seats/tool-server-name.js";
import type { OutputCheck } from "../table/output-schema.js";

const LONGEST_NAME = MAX_TOOL_NAME_BYTES - SERVED_PREFIX.length;

const objectSchema = z.record(z.string(), z.json()).refine(({ type }) => type === "object");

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

type Definition = ToolDefinition | JsonToolDefinition;

async function callTool(
  definition: Definition,
  input: Record<string, unknown>,
  { signal }: ToolContext,
): Promise<string> {
  const value = await unlessAborted(signal, () => definition.run(input, { signal }));
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

function buildZodTool(definition: ToolDefinition): Tool {
  const { name, description, input, readOnly = false } = definition;
  try {
    return typedTool({
      name,
      description,
      input,
      readOnly,
      run: (given, context) => callTool(definition, given, context),
    });
  } catch (error) {
    throw badTool(name, `has an input that no model can give: ${readErrorMessage(error)}`, "Use only JSON's types.");
  }
}

function buildJsonTool(definition: JsonToolDefinition): Tool {
  const { name, description, readOnly = false } = definition;
  const schema = objectSchema.safeParse(definition.inputSchema).data;
  if (!schema) throw badTool(name, "has an inputSchema that is not for an object", 'Give it "type": "object".');
  const { $schema, ...inputSchema } = schema;
  let check: Promise<OutputCheck> | undefined;
  const compile = async (): Promise<OutputCheck> => {
    const { compileOutputSchema } = await import("../table/output-schema.js");
    try {
      return compileOutputSchema(schema);
    } catch (error) {
      throw badTool(name, "has an inputSchema that is not a valid JSON Schema", readErrorMessage(error));
    }
  };
  const prepare = (): Promise<OutputCheck> => (check ??= compile());
  return {
    name,
    description,
    inputSchema,
    readOnly,
    prepare,
    async run(given, context) {
      const { output_errors: errors } = (await prepare())(JSON.stringify(given ?? null));
      if (errors) throw new Error(`Wrong arguments for ${name}:\n${errors.join("\n")}`);
      return callTool(definition, z.looseObject({}).parse(given), context);
    },
  };
}

/** Checks a caller's tool and turns it into one that the loop or the tool server can run. */
export function customTool(definition: Definition): Tool {
  const { name, description } = definition;
  checkName(name);
  if (typeof description === "string" && typeof definition.run === "function") {
    if ("input" in definition && definition.input instanceof z.ZodObject) return buildZodTool(definition);
    if ("inputSchema" in definition) return buildJsonTool(definition);
  }
  const hint =
    "Give it a description, run(), and an input made with zod 4's z.object() or a JSON Schema as inputSchema.";
  throw badTool(name, "is not complete", hint);
}
