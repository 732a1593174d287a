// Super Agents is set up through its environment. Each of its variables is honoured here, or refused by name.
import { resolve } from "node:path";
import * as z from "zod";
import { UsageError } from "../../base/errors.js";
import { expandHome } from "../../base/home.js";
import type { Host } from "../../base/host.js";
import { parseJson } from "../../base/json.js";
import { parseDocument } from "../../config/document.js";
import { decodeText, readBytes } from "../../config/text-file.js";
import { sandboxSchema, type ThreadSettings } from "../../seats/session/thread.js";
import { findBackend, resolveEndpoint } from "../../threads/choice.js";
import type { BackendDefaults, ThreadDefaults } from "../../threads/client/defaults.js";
import type { CallerPolicy } from "../../threads/client/policy.js";
import { checkProgramSetup, describeSettingsFile } from "../../threads/program-setup.js";
import { approvalPolicySchema, backend, findPreset } from "./arguments.js";

const PREFIX = "SUPER_AGENTS_";
const ENDPOINTS = [`${PREFIX}APP_SERVER_ENDPOINT`, `${PREFIX}WS_URL`, "CODEX_APP_SERVER_URL"];

const PERMISSION_MODES: Record<string, ThreadSettings> = {
  default: {},
  dontAsk: { approvals: "never" },
  plan: { plan: true },
  acceptEdits: { sandbox: "workspace-write" },
  bypassPermissions: { sandbox: "danger-full-access" },
};

const extraModelsSchema = z.record(z.string(), z.array(z.string()));
const extraArgsSchema = z.record(z.string().regex(/^\w/), z.union([z.null(), z.string(), z.number(), z.boolean()]));

function parseValue<Schema extends z.ZodType>(schema: Schema, value: unknown, expected: string): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new UsageError("bad_config", "Its value is not valid.", `Give ${expected}, or unset it.`);
}

function parseBackend(name: string): string {
  const plain = name.toLowerCase().replace(/[\s-]+/g, "_");
  return findPreset(parseValue(backend, plain, "codex or claude_code")) ?? plain;
}

function parseExtraModels(json: string): Record<string, string> {
  const lists = Object.entries(parseValue(extraModelsSchema, parseJson(json), 'JSON such as {"codex": ["name"]}'));
  return Object.fromEntries(lists.flatMap(([name, models]) => models.map((model) => [model, parseBackend(name)])));
}

function parseExtraArgs(json: string): string[] {
  const options = parseValue(extraArgsSchema, parseJson(json), 'JSON such as {"chrome": null, "add-dir": "/data"}');
  return Object.entries(options).flatMap(([name, value]) => [`--${name}`, ...(value === null ? [] : [String(value)])]);
}

/** Reads variables, and keeps count of which. Every refusal names its variable. */
class Variables {
  private readonly asked = new Set<string>();

  constructor(private readonly host: Host) {}

  async read<Value>(name: string, parse: (text: string) => Value | Promise<Value>): Promise<Value | undefined> {
    this.asked.add(name);
    const text = this.host.env[name]?.trim();
    try {
      return text ? await parse(text) : undefined;
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(error.code, `${name}: ${error.message}`, error.hints) : error;
    }
  }

  readPath<Value>(name: string, load: (path: string) => Value | Promise<Value>): Promise<Value | undefined> {
    return this.read(name, (path) => load(resolve(this.host.cwd, expandHome(path, this.host))));
  }

  listUnread(): string[] {
    const { env } = this.host;
    return Object.keys(env).filter((name) => name.startsWith(PREFIX) && env[name] && !this.asked.has(name));
  }
}

async function readClaudeDefaults(variables: Variables, policy: CallerPolicy): Promise<BackendDefaults> {
  const { host } = policy;
  const claude = findBackend("claude", { seats: [] });
  const extraArgs = await variables.read(`${PREFIX}CLAUDE_EXTRA_ARGS`, async (json) => {
    return (await checkProgramSetup(claude, { cliArgs: parseExtraArgs(json) }, host)).cli_args;
  });
  const serverArgs = await variables.readPath(`${PREFIX}CLAUDE_MCP_CONFIG_PATH`, (path) => {
    policy.checkSettingsFile(path);
    const source = describeSettingsFile(path);
    const { value } = parseDocument(readBytes(source), source);
    parseValue(z.object({ mcpServers: z.looseObject({}) }), value, 'a file with "mcpServers"');
    return ["--mcp-config", path];
  });
  return {
    cliArgs: [...(extraArgs ?? []), ...(serverArgs ?? [])],
    settingsFile: await variables.readPath(`${PREFIX}CLAUDE_SETTINGS_PATH`, async (settingsFile) => {
      policy.checkSettingsFile(settingsFile);
      return (await checkProgramSetup(claude, { settingsFile }, host)).settings_file;
    }),
    settings: await variables.read(`${PREFIX}CLAUDE_PERMISSION_MODE`, (mode) => {
      const modes = Object.keys(PERMISSION_MODES);
      const settings = PERMISSION_MODES[parseValue(z.enum(modes), mode, `one of ${modes.join(", ")}`)] ?? {};
      policy.checkSandbox(settings);
      return settings;
    }),
  };
}

async function readCodexDefaults(variables: Variables, policy: CallerPolicy): Promise<BackendDefaults> {
  const { host } = policy;
  const codex = findBackend("codex", { seats: [] });
  let endpoint: string | undefined;
  for (const name of ENDPOINTS) {
    await variables.read(name, (text) => {
      const resolved = resolveEndpoint(text, codex, host);
      endpoint ??= resolved;
      if (endpoint !== resolved) throw new UsageError("bad_config", `Another variable says ${endpoint}.`, "Unset one.");
    });
  }
  const approvals = await variables.read(`${PREFIX}CODEX_APPROVAL_POLICY`, (name) =>
    parseValue(approvalPolicySchema, name, "on-request, untrusted or never"),
  );
  const sandbox = await variables.read(`${PREFIX}CODEX_SANDBOX_POLICY`, (name) => {
    const chosen = parseValue(sandboxSchema, name, "read-only, workspace-write or danger-full-access");
    policy.checkSandbox({ sandbox: chosen });
    return chosen;
  });
  const settingsFile = await variables.readPath(`${PREFIX}CODEX_PROFILE_PATH`, async (path) => {
    policy.checkSettingsFile(path);
    return (await checkProgramSetup(codex, { settingsFile: path }, host)).settings_file;
  });
  return { endpoint, settingsFile, settings: { approvals, sandbox } };
}

function readInstructions(path: string): string {
  const source = { ...describeSettingsFile(path), role: "file of instructions" };
  return decodeText(readBytes(source), source).trim();
}

/**
 * A value that cannot be honoured is an error. `refused` names the variables that have no counterpart here.
 * Relative paths start at the root.
 */
export async function readSettings(policy: CallerPolicy): Promise<{ defaults: ThreadDefaults; refused: string[] }> {
  const variables = new Variables(policy.host);
  const defaults: ThreadDefaults = {
    backend:
      (await variables.read(`${PREFIX}DEFAULT_BACKEND`, parseBackend)) ??
      (await variables.read("OPENBASE_CODING_BACKEND", parseBackend)),
    callerModel: await variables.read(`${PREFIX}CALLER_MODEL`, String),
    models: await variables.read(`${PREFIX}EXTRA_MODELS`, parseExtraModels),
    baseInstructions: await variables.readPath(`${PREFIX}BASE_INSTRUCTIONS_PATH`, readInstructions),
    instructions: await variables.readPath("CODEX_SUPER_AGENT_INSTRUCTIONS_PATH", readInstructions),
    byBackend: {
      claude: await readClaudeDefaults(variables, policy),
      codex: await readCodexDefaults(variables, policy),
    },
  };
  await variables.read(`${PREFIX}CLAUDE_SYSTEM_PROMPT_MODE`, (mode) => parseValue(z.literal("append"), mode, "append"));
  return { defaults, refused: variables.listUnread() };
}
