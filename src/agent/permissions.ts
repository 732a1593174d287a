import type { LoopOptions, Policy } from "../seats/agent.js";
import type { Tool } from "../seats/loop/tool.js";
import { BUILT_IN_TOOLS, POLICY_TOOLS } from "../seats/loop/tool-names.js";

export interface Permissions extends Pick<LoopOptions, "allowTools" | "denyTools"> {
  policy: Policy;
}

function nameMatches(pattern: string, name: string): boolean {
  const source = pattern.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*");
  return new RegExp(`^${source}$`).test(name);
}

function isWithinPolicy({ name, readOnly }: Tool, policy: Policy): boolean {
  if (BUILT_IN_TOOLS.includes(name)) return POLICY_TOOLS[policy].includes(name);
  // The caller wrote its own tools and chose to give them. A server's count as harmless only if it says they are.
  return !name.startsWith("mcp__") || readOnly || policy === "full-access";
}

/** A tool that is not offered cannot be called either, whatever the model asks for. */
export function isOffered(tool: Tool, { policy, allowTools = [], denyTools = [] }: Permissions): boolean {
  const named = (patterns: string[]): boolean => patterns.some((pattern) => nameMatches(pattern, tool.name));
  if (denyTools.includes(tool.name)) return false;
  if (allowTools.includes(tool.name)) return true;
  return !named(denyTools) && (named(allowTools) || isWithinPolicy(tool, policy));
}
