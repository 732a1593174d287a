import type { Environment, Host } from "../base/host.js";
import { readProcessStat, startedWith } from "./identity.js";
import { isTempFolder } from "./temp-folder.js";
import { TREE_VARIABLE } from "./tree.js";

const SEAT_VARIABLE = "SUPERBRAIN_SEAT";

/** Set by a host agent for its own shell. Some CLIs refuse to start under them, or join the host's session. */
const HOST_MARKERS =
  /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID|CHILD_SESSION|EXECPATH|MESSAGING_\w+)|CLAUDE_(PROJECT_DIR|ENV_FILE|PID|AGENT_SDK_VERSION)|CODEX_(THREAD_ID|SESSION_ID|SANDBOX|SANDBOX_NETWORK_DISABLED|CI)|GEMINI_CLI|QWEN_CODE|OPENCODE|OPENCODE_PID|CURSOR_AGENT|AI_AGENT)$/;

/** These would tell a seat where the caller works and keeps its state, or what it typed. */
const CALLER_DETAILS = /^(OLDPWD|INIT_CWD|_|npm_lifecycle_script|npm_config_argv|SUPERBRAIN_(HOME|CONFIG))$/;

function without(env: Environment, unwanted: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !unwanted(name)));
}

/** Claude Desktop logs its own Claude Code in, and routes it. A program that inherits this ignores the user's login. */
const MANAGED_LOGIN =
  /^(CLAUDE_CODE_(PROVIDER_MANAGED_BY_HOST|(HOST|SDK_HAS|DESKTOP)_\w+)|ANTHROPIC_(BASE_URL|CUSTOM_HEADERS|DEFAULT_\w+))$/;

function isManagedLogin(name: string, env: Environment): boolean {
  const hostsToken = env.CLAUDE_CODE_HOST_AUTH_ENV_VAR;
  const managed = hostsToken || !/^(0|false|)$/i.test(env.CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST ?? "");
  return Boolean(managed) && (name === hostsToken || MANAGED_LOGIN.test(name));
}

export function withoutHostMarkers(env: Environment): Environment {
  return without(env, (name) => HOST_MARKERS.test(name) || isManagedLogin(name, env));
}

/** A seat inherits everything else, because logins, proxies and gateways are set there. */
export function seatEnvironment(env: Environment): Environment {
  return { ...without(withoutHostMarkers(env), (name) => CALLER_DETAILS.test(name)), [SEAT_VARIABLE]: "1" };
}

/** For a process that must outlive us: with our mark it would be ended with whatever tree we are part of. */
export function backgroundEnvironment(env: Environment): Environment {
  return without(env, (name) => name === TREE_VARIABLE);
}

/** Every seat leads a session of its own. */
function isInSeatSession(): boolean {
  return startedWith(readProcessStat(process.pid)?.session ?? 0, `${SEAT_VARIABLE}=1`);
}

/** A seat that has cleared its environment is still known by its folder or, on Linux, its session. */
export function isInsideSeat(host: Host): boolean {
  return Boolean(host.env[SEAT_VARIABLE]) || isTempFolder(host.cwd) || isInSeatSession();
}
