import type { Command } from "commander";
import type { McpFlags } from "../actions/mcp.js";
import { examples } from "./options.js";

export function declareMcp(program: Command): void {
  program
    .command("mcp")
    .description("serve consultations to a host agent, as MCP tools on stdio")
    .option("--root <dir>", "callers may send files from this folder only (default: the working folder)")
    .option("--config <file>", "use this config file")
    .option("--threads", "also serve threads under the root, as the tools of Super Agents")
    .option("--allow-write", "with --threads: let callers start threads that write, and accept approvals")
    .addHelpText("after", examples("mcp", "mcp --root ~/src/shop", "mcp --threads"))
    .action(async (flags: McpFlags) => (await import("../actions/mcp.js")).mcp(flags));
}
