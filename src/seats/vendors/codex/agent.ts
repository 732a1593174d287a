import * as z from "zod";
import { nameIn } from "../../../material/workspace.js";
import type { Policy } from "../../agent.js";
import type { ProgressEvent, Usage } from "../../events.js";
import type { Assignment } from "../../loop/assignment.js";
import { SERVED_PREFIX, TOOL_SERVER } from "../../loop/tool-names.js";
import type { Parser } from "../../parsing/parser.js";
import {
  growth,
  rebriefed,
  type Spending,
  type Start,
  TOKEN_VARIABLE,
  TOOL_TIMEOUT_S,
  type Vendor,
} from "../agent-vendor.js";
import { createCodexParser } from "./parser.js";

const SANDBOXES: Record<Policy, string> = {
  "read-only": "read-only",
  "workspace-write": "workspace-write",
  "full-access": "danger-full-access",
};

/** Whatever could act outside the sandbox, and whatever the other two runtimes would not know. */
const SWITCHED_OFF = {
  approval_policy: "never",
  web_search: "disabled",
  notify: [],
  project_doc_max_bytes: 0,
  "skills.include_instructions": false,
  "features.hooks": false,
  "features.plugins": false,
  "features.apps": false,
  "features.unbounded_connection_retries": false,
  "sandbox_workspace_write.network_access": false,
  "sandbox_workspace_write.writable_roots": [],
  "sandbox_workspace_write.exclude_slash_tmp": true,
  "sandbox_workspace_write.exclude_tmpdir_env_var": true,
};

/** JSON's strings, numbers and lists are TOML too, but for a lone surrogate and a bare DEL. */
function overrides(settings: Record<string, unknown>, prefix = ""): string[] {
  const toml = (value: unknown): string =>
    JSON.stringify(typeof value === "string" ? value.replace(/[\p{Cs}\x7f]/gu, "\ufffd") : value);
  return Object.entries(settings).flatMap(([key, value]) => ["-c", `${prefix}${key}=${toml(value)}`]);
}

/** Codex hides MCP tools until the model searches for them, so it would never learn of a tool or a skill. */
function instructionsFor({ instructions, tools }: Assignment): string {
  const catalogue = tools.map(
    ({ name, description, inputSchema }) =>
      `## ${SERVED_PREFIX}${name}\n${description}\nInput: ${JSON.stringify(inputSchema)}`,
  );
  const heading = tools.length > 0 && "# More tools that you have\nIf one is not in your list, search for it by name.";
  return [instructions, heading, ...catalogue].filter(Boolean).join("\n\n");
}

function invocation({ assignment, options, server, earlier }: Start): ReturnType<Vendor["invocation"]> {
  const { policy, prompt } = assignment;
  const instructions = instructionsFor(assignment);
  const served = server && {
    url: server.url,
    bearer_token_env_var: TOKEN_VARIABLE,
    required: true,
    default_tools_approval_mode: "approve",
    tool_timeout_sec: TOOL_TIMEOUT_S,
  };
  const args = [
    ["exec", ...(earlier ? [earlier.fork ? "fork" : "resume", earlier.session_id] : [])],
    // A rule of the user's can let a command out of the sandbox.
    ["--json", "--skip-git-repo-check", "--ignore-rules"],
    options,
    overrides({ ...SWITCHED_OFF, sandbox_mode: SANDBOXES[policy], developer_instructions: instructions }),
    overrides(served ?? {}, `mcp_servers.${TOOL_SERVER}.`),
    ["-"],
  ];
  return {
    args: args.flat(),
    env: { [TOKEN_VARIABLE]: server?.token },
    input: rebriefed(prompt, instructions, earlier),
  };
}

const patchSchema = z.object({
  type: z.literal("item.completed"),
  item: z.object({
    type: z.literal("file_change"),
    status: z.literal("completed"),
    changes: z.array(z.object({ path: z.string(), kind: z.enum(["add", "update", "delete"]) })),
  }),
});

function parser(workspace: string): Parser {
  const base = createCodexParser();
  const changesIn = (value: unknown): ProgressEvent[] =>
    (patchSchema.safeParse(value).data?.item.changes ?? []).map(({ path, kind }) => ({
      type: "file_change",
      path: nameIn(workspace, path),
      kind,
    }));
  return { ...base, accept: (value) => [...(base.accept?.(value) ?? []), ...changesIn(value)] };
}

function ownSpending({ usage }: Spending, earlier: Spending): Spending {
  const own = (field: keyof Usage): number | undefined => growth(usage?.[field], earlier.usage?.[field]);
  return {
    usage: usage && {
      input_tokens: own("input_tokens") ?? 0,
      output_tokens: own("output_tokens") ?? 0,
      cached_input_tokens: own("cached_input_tokens"),
      reasoning_tokens: own("reasoning_tokens"),
    },
  };
}

export const codex: Vendor = { invocation, parser, ownSpending };
