import { join } from "node:path";
import * as z from "zod";
import type { LaunchOptions } from "../../launch/options.js";
import type { Vendor } from "../vendor.js";
import { buildEffortSettings } from "./effort.js";

const SHELLS = ["Bash", "PowerShell", "Monitor"];
const EDITORS = ["Edit", "Write", "NotebookEdit"];

export const RESERVED_OPTIONS = [
  ["-p", "--print", "--input-format", "--output-format", "--model"],
  [
    "--permission-mode",
    "--permission-prompt-tool",
    "--dangerously-skip-permissions",
    "--settings",
    "--setting-sources",
  ],
  ["-r", "--resume", "-c", "--continue", "--session-id", "--fork-session", "--no-session-persistence"],
].flat();

const ownSettingsSchema = z.lazy(() =>
  z.object({
    env: z.looseObject({}).catch({}),
    permissions: z.looseObject({ ask: z.array(z.string()).catch([]) }).catch({ ask: [] }),
  }),
);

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

/** Claude takes one --settings, so ours join the user's. Theirs may hold keys, which an argument would show to all. */
function buildSettings(options: LaunchOptions, ask: string[]): ReturnType<Vendor["buildLaunch"]> {
  const { vendorSettings, dir = "" } = options;
  const ours = { ...(ask.length > 0 && { permissions: { ask } }), ...buildEffortSettings(options) };
  if (!vendorSettings) return { args: Object.keys(ours).length > 0 ? ["--settings", JSON.stringify(ours)] : [] };
  const own = ownSettingsSchema.parse(vendorSettings);
  const merged = {
    ...vendorSettings,
    env: { ...own.env, ...ours.env },
    permissions: { ...own.permissions, ask: [...own.permissions.ask, ...ask] },
  };
  return { args: ["--settings", join(dir, "settings.json")], files: { "settings.json": JSON.stringify(merged) } };
}

/** The part of a thread's launch that says what it may do unasked. */
export function buildThreadPolicy(options: LaunchOptions): ReturnType<Vendor["buildLaunch"]> {
  const policy = choosePolicy(options);
  const { mode, ask, allow } = policy;
  const settings = buildSettings(options, ask);
  const args = [
    ["--permission-mode", options.plan ? "plan" : mode],
    settings.args,
    allow.length > 0 ? ["--allowedTools", allow.join(",")] : [],
  ].flat();
  if (policy !== READ) return { ...settings, args };
  // The folder's own hooks and servers would run unasked. Adding it as a further folder brings back only its CLAUDE.md.
  return {
    ...settings,
    args: [...args, "--setting-sources", "user", "--add-dir", "."],
    env: { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1" },
  };
}
