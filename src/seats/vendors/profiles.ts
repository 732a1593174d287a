import { parse as parseJsonc } from "jsonc-parser";
import type { Environment } from "../../base/host.js";
import { fieldsSchema } from "../presets.js";
import type { Route } from "../schemas/cli.js";
import { type Capabilities, type FullSettings, SANDBOXES, type Sandbox } from "../session/thread.js";

/** A preset's own arguments and files, which hold its isolation. */
interface Isolation {
  args: string[];
  optional_args: string[][];
  files: Record<string, string>;
}

/** How one program holds a conversation. */
export interface Profile {
  protocol: "codex" | "claude" | "acp";
  can: Capabilities;
  /** How to start it for a thread of the user's, with their own tools and settings. */
  working(settings: FullSettings, env: Environment): Route;
  /** How to start it for a seat, with the preset's isolation kept. Absent where nothing is known to isolate it. */
  seated?(preset: Isolation): Route;
  /** The protocol chooses the model, in place of the preset's `model_args`. */
  selectsModel?: boolean;
  /** Its users name their models themselves, so only the program can tell whether it has one. */
  ownModelNames?: boolean;
  /** The preset's way of reading a workspace is not safe in a thread, so its seat gets no tools. */
  noWorkspace?: boolean;
  /** It drops an interrupted message from the conversation, so a correction must bring that along. */
  forgetsInterrupted?: boolean;
  /** See drivers/kimi.ts. */
  isKimi?: boolean;
  /** The ACP mode for each way of working. */
  modes?: Partial<Record<Sandbox | "plan" | "seat", string>>;
}

const ACP: Capabilities = {
  steer: false,
  effort: false,
  plan: true,
  service_tier: false,
  endpoint: false,
  sandboxes: SANDBOXES,
};

function withoutOptions(args: string[], flags: string[], withValue: string[] = []): string[] {
  return args.filter(
    (arg, index) => ![...flags, ...withValue].includes(arg) && !withValue.includes(args[index - 1] ?? ""),
  );
}

/** A thread has to be saved, or nothing could resume it. */
function persistent(optional: string[][]): string[][] {
  return optional.filter((group) => !group.includes("--no-session-persistence"));
}

const CLAUDE_STREAM = ["--input-format", "stream-json", "--replay-user-messages", "--permission-prompt-tool", "stdio"];
const CLAUDE_MODES = {
  "read-only": "default",
  "workspace-write": "acceptEdits",
  "danger-full-access": "bypassPermissions",
};
/** An ask rule outranks the allow rules in the user's settings, which a permission mode does not. */
const CLAUDE_ASKS = {
  permissions: { ask: ["Bash", "PowerShell", "Monitor", "Edit", "Write", "NotebookEdit", "EnterWorktree", "mcp__*"] },
};

function claudeRoute({ sandbox, plan }: FullSettings): Route {
  const args = ["-p", "--output-format", "stream-json", "--verbose", ...CLAUDE_STREAM];
  args.push("--permission-mode", plan ? "plan" : CLAUDE_MODES[sandbox]);
  if (sandbox !== "read-only") return { args };
  // With the shell behind an approval, it needs the search tools.
  args.push("--settings", JSON.stringify(CLAUDE_ASKS), "--allowedTools", "Glob,Grep");
  // The folder's own hooks and servers would run unasked. Adding it as a further folder brings back only its CLAUDE.md.
  args.push("--setting-sources", "user", "--add-dir", ".");
  return { args, env: { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1" } };
}

/** OpenCode runs anything unasked by default, and an agent's own permissions outrank the general ones. */
function opencodeVariables(
  { sandbox, plan }: FullSettings,
  { OPENCODE_CONFIG_CONTENT: own }: Environment,
): Record<string, string> {
  if (sandbox === "danger-full-access") return {};
  // MCP tools are called SERVER_TOOL. The plan agent may not edit at all, which must not be relaxed to asking.
  const asked = ["bash", "task", "*_*", ...(sandbox === "read-only" && !plan ? ["edit"] : [])];
  const permission = Object.fromEntries(asked.map((tool) => [tool, "ask"]));
  const config = {
    ...fieldsSchema.catch({}).parse(parseJsonc(own ?? "")),
    agent: { [plan ? "plan" : "build"]: { permission } },
  };
  return { OPENCODE_PERMISSION: JSON.stringify(permission), OPENCODE_CONFIG_CONTENT: JSON.stringify(config) };
}

const PROFILES: Record<string, Profile> = {
  claude: {
    protocol: "claude",
    can: { ...ACP, steer: true, effort: true },
    working: claudeRoute,
    seated: ({ args, optional_args }) => ({
      args: [...args, ...CLAUDE_STREAM],
      optional_args: persistent(optional_args),
    }),
  },
  codex: {
    protocol: "codex",
    can: { steer: true, effort: true, plan: true, service_tier: true, endpoint: true, sandboxes: SANDBOXES },
    selectsModel: true,
    // app-server has no --ignore-rules, and a command that the user's rules allow runs outside the sandbox.
    noWorkspace: true,
    working: () => ({ args: ["app-server"] }),
    seated: ({ args }) => ({
      args: ["app-server", ...args.filter((arg, index) => arg === "-c" || args[index - 1] === "-c")],
    }),
  },
  kimi: {
    protocol: "acp",
    can: { ...ACP, effort: true },
    isKimi: true,
    selectsModel: true,
    ownModelNames: true,
    modes: {
      "read-only": "default",
      "workspace-write": "default",
      "danger-full-access": "yolo",
      plan: "plan",
      seat: "default",
    },
    working: () => ({ args: ["acp"] }),
    // Under ACP it ignores --agent-file, but lets the folder replace its default agent.
    seated: ({ files }) => ({
      args: ["acp"],
      files: {
        ".kimi-code/agents/agent.md": files["seat.md"]?.replace("name: seat", "name: agent\noverride: true") ?? "",
      },
    }),
  },
  qoderclicn: {
    protocol: "acp",
    can: { ...ACP, effort: true, plan: false, sandboxes: ["read-only"] },
    ownModelNames: true,
    working: () => ({ args: ["--acp", "--permission-mode", "default"] }),
    seated: ({ args, optional_args }) => ({
      args: ["--acp", ...withoutOptions(args, ["-p", "--", "{prompt}"], ["--output-format"])],
      optional_args: persistent(optional_args),
    }),
  },
  gemini: {
    protocol: "acp",
    can: ACP,
    forgetsInterrupted: true,
    modes: {
      "read-only": "default",
      "workspace-write": "autoEdit",
      "danger-full-access": "yolo",
      plan: "plan",
      seat: "default",
    },
    working: () => ({ args: ["--acp"] }),
    seated: ({ args }) => ({ args: ["--acp", ...withoutOptions(args, [], ["-o"])] }),
  },
  qwen: {
    protocol: "acp",
    can: ACP,
    ownModelNames: true,
    modes: {
      "read-only": "default",
      "workspace-write": "auto-edit",
      "danger-full-access": "yolo",
      plan: "plan",
      seat: "default",
    },
    working: () => ({ args: ["--acp"] }),
    seated: ({ args }) => ({ args: ["--acp", ...withoutOptions(args, ["--chat-recording=false"], ["-o"])] }),
  },
  opencode: {
    protocol: "acp",
    can: ACP,
    selectsModel: true,
    ownModelNames: true,
    modes: {
      "read-only": "build",
      "workspace-write": "build",
      "danger-full-access": "build",
      plan: "plan",
      seat: "seat",
    },
    working: (settings, env) => ({ args: ["acp"], env: opencodeVariables(settings, env) }),
    seated: () => ({ args: ["acp", "--pure"] }),
  },
};

export const BUILT_IN_BACKENDS = Object.keys(PROFILES);

/** `acpArgs` make a backend of any configured seat, about which we then know only that it speaks the protocol. */
export function profileOf(backend: string, acpArgs?: string[]): Profile | undefined {
  if (!acpArgs) return Object.hasOwn(PROFILES, backend) ? PROFILES[backend] : undefined;
  return {
    protocol: "acp",
    can: { ...ACP, plan: false, sandboxes: ["read-only"] },
    selectsModel: true,
    ownModelNames: true,
    working: () => ({ args: acpArgs }),
  };
}
