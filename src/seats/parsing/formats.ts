import type { OutputFormat } from "../schemas/cli.js";
import { createClaudeParser } from "../vendors/claude/parser.js";
import { createCodexParser } from "../vendors/codex/parser.js";
import { createKimiParser } from "../vendors/kimi/parser.js";
import type { Parser } from "./parser.js";
import { createTextParser } from "./text.js";

export const PARSERS: Record<OutputFormat, () => Parser> = {
  text: createTextParser,
  "claude-json": createClaudeParser,
  "codex-jsonl": createCodexParser,
  "kimi-jsonl": createKimiParser,
};
