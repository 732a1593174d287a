import { type Command, Option } from "commander";
import { POLICIES } from "../../seats/agent.js";
import type { AgentFlags } from "../actions/agent.js";
import { dollarAmount, examples, JSON_HELP, repeatable, seconds, wholeNumber, withSeatOptions } from "./options.js";

export function declareAgent(program: Command): void {
  const command = program
    .command("agent")
    .description("give a task to Claude Code, Codex or an API model, with tools")
    .argument("[task]", 'the instruction, or "-" to read it from stdin');
  withSeatOptions(command.optionsGroup("Agent:"))
    .option("--model <name>", "in place of a seat: a model, through the API that serves it")
    .option("--workspace <dir>", "work in this folder (default: the current one)")
    .option("--worktree", "give each seat a git branch and folder of its own")
    .addOption(new Option("--policy <name>", "what it may do (default: read-only)").choices(POLICIES))
    .option(
      "--allow-command <command>",
      "let it run this under workspace-write; a final * allows arguments (repeatable)",
      repeatable,
    )
    .option("--web-search", "switch on the web search of Claude Code or Codex")
    .option("--system-prompt <text>", "replace the system prompt")
    .option("--instructions <text>", "add to the system prompt")
    .option("--agents-md", "add the workspace's AGENTS.md too")
    .option("--git-status", "send the branch, the changed files and the latest commits")
    .option("--skills <dir>", "offer the Agent Skills in this folder")
    .option("--bundled-skills", "offer the skills commit, debug, review, simplify and test")
    .option("--timeout <s>", "seconds for the run (default: 1800)", seconds)
    .optionsGroup("Task:")
    .option("-f, --file <path>", "send a file, a folder or a glob (repeatable)", repeatable)
    .option("--skill <name>", "follow this skill, of yours or bundled")
    .option("--output-schema <file>", "require JSON that satisfies this JSON Schema")
    .optionsGroup("Conversations:")
    .option("--resume <id>", 'go on with a conversation: its id, a unique prefix, or "last"')
    .option("--fork <id>", "go on with a copy of one")
    .option("--list", "list them")
    .optionsGroup("API seats only:")
    .option("--allow-tool <name>", "offer a tool beyond the policy, such as WebFetch (repeatable)", repeatable)
    .option("--deny-tool <name>", "withhold a tool; * matches anything (repeatable)", repeatable)
    .option("--confirm", "ask in the terminal before each call that could change something")
    .option("--mcp-config <file>", 'use the servers in this file\'s "mcpServers"')
    .option("--max-turns <n>", "model calls (default: 50)", wholeNumber)
    .option("--max-cost <usd>", "stop once this is spent; the seat needs a price", dollarAmount)
    .optionsGroup("Options:")
    .option("--json", JSON_HELP)
    .addHelpText(
      "after",
      examples(
        'agent "Where is the retry logic?" --seat ollama:qwen3',
        'agent "Fix the typos" --seat codex --policy workspace-write',
        'agent "Fix the test" --seat claude --policy workspace-write \\\n    --allow-command "npm test *"',
        'agent "Find the bug in src/pool.ts" --seat claude --seat codex',
        'agent --resume last "Now list the callers"',
      ),
    )
    .action(async (task: string | undefined, flags: AgentFlags) =>
      (await import("../actions/agent.js")).agent(task, flags),
    );
}
