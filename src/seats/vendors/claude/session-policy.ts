import type { LaunchOptions } from "../../launch/options.js";
import type { Vendor } from "../vendor.js";
import { buildEffortSettings } from "./effort.js";

const SHELLS = ["Bash", "PowerShell", "Monitor"];
const EDITORS = ["Edit", "Write", "NotebookEdit"];

interface ThreadPolicy {
  mode: string;
  /** An ask rule outranks the allow rules in the user's settings, which a permission mode does not. */
  ask: string[];
  allow: string[];
}

/** With the shell behind an approval, it needs the search tools. */
const SEARCH = ["Glob", "Grep"];
const READ: ThreadPolicy = { mode: "default", ask: [...SHELLS, ...EDITORS, "EnterWorktree", "mcp__*"], allow: SEARCH };
/** By itself, acceptEdits also runs rm, mv and sed unasked. */
const WRITE: ThreadPolicy = { mode: "acceptEdits", ask: [...SHELLS, "EnterWorktree", "mcp__*"], allow: SEARCH };
const FULL: ThreadPolicy = { mode: "bypassPermissions", ask: [], allow: [] };
const FULL_BY_NAME: ThreadPolicy = {
  mode: "acceptEdits",
  ask: [],
  allow: [...SHELLS, ...EDITORS, ...SEARCH, "Read", "WebFetch", "WebSearch"],
};

function choosePolicy({ access, allowByName }: LaunchOptions): ThreadPolicy {
  if (access === "full") return allowByName ? FULL_BY_NAME : FULL;
  return access === "write" ? WRITE : READ;
}

/** The part of a thread's launch that says what it may do unasked. */
export function buildThreadPolicy(options: LaunchOptions): ReturnType<Vendor["buildLaunch"]> {
  const policy = choosePolicy(options);
  const { mode, ask, allow } = policy;
  const settings = { ...(ask.length > 0 && { permissions: { ask } }), ...buildEffortSettings(options) };
  const args = [
    ["--permission-mode", options.plan ? "plan" : mode],
    Object.keys(settings).length > 0 ? ["--settings", JSON.stringify(settings)] : [],
    allow.length > 0 ? ["--allowedTools", allow.join(",")] : [],
  ].flat();
  if (policy !== READ) return { args };
  // The folder's own hooks and servers would run unasked. Adding it as a further folder brings back only its CLAUDE.md.
  return {
    args: [...args, "--setting-sources", "user", "--add-dir", "."],
    env: { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1" },
  };
}
