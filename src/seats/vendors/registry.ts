import { createTextParser } from "../parsing/text.js";
import type { CliSeat } from "../schemas/cli.js";
import { createClaudeParser } from "./claude/parser.js";
import { claude } from "./claude/vendor.js";
import { createCodexParser } from "./codex/parser.js";
import { codex } from "./codex/vendor.js";
import { createDroidParser } from "./droid/parser.js";
import { gemini } from "./gemini/vendor.js";
import { createKimiParser } from "./kimi/parser.js";
import { kimi } from "./kimi/vendor.js";
import { opencode } from "./opencode/vendor.js";
import { qoderclicn } from "./qoderclicn/vendor.js";
import { qwen } from "./qwen/vendor.js";
import type { Vendor } from "./vendor.js";

export const VENDORS: Record<string, Vendor> = { claude, codex, kimi, qoderclicn, gemini, qwen, opencode };

/** By a seat's `output_format`. */
export const PARSERS = {
  text: createTextParser,
  "claude-json": createClaudeParser,
  "codex-jsonl": createCodexParser,
  "kimi-jsonl": createKimiParser,
  "droid-jsonl": createDroidParser,
};

/** All that we know of a seat with `acp_args` is that it speaks the protocol. */
const ANY_ACP_AGENT: Vendor = {
  buildLaunch: (_options, preset) => preset,
  session: {
    protocol: "acp",
    can: { plan: false, sandboxes: ["read-only"] },
    selectsModel: true,
    ownModelNames: true,
    keepsTools: true,
  },
};

export function findVendor(name: string | undefined): Vendor | undefined {
  return name !== undefined && Object.hasOwn(VENDORS, name) ? VENDORS[name] : undefined;
}

export function findSessionVendor({ vendor, acp_args }: Pick<CliSeat, "vendor" | "acp_args">): Vendor | undefined {
  return acp_args ? ANY_ACP_AGENT : findVendor(vendor);
}
