import type { OutputFormat } from "../contracts/seat-cli.js";
import { createClaudeParser } from "./claude-json.js";
import { createCodexParser } from "./codex-jsonl.js";
import { createKimiParser } from "./kimi-jsonl.js";
import type { Parser } from "./parser.js";
import { createTextParser } from "./text.js";

export const PARSERS: Record<OutputFormat, () => Parser> = {
  text: createTextParser,
  "claude-json": createClaudeParser,
  "codex-jsonl": createCodexParser,
  "kimi-jsonl": createKimiParser,
};
