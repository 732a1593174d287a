import type { Host } from "../../base/host.js";
import { isInCodexSandbox, LEAVE_SANDBOX } from "../../process/codex-sandbox.js";
import { withoutHostMarkers } from "../../process/environment.js";
import type { CliSeat } from "../schemas/cli.js";

/** The variable whose key the program will use in place of its stored login. */
export function findKeyOverride({ key_env = [], env }: CliSeat, host: Host): string | undefined {
  const given = { ...withoutHostMarkers(host.env), ...env };
  return key_env.find((name) => given[name]);
}

/** What to do about a program that says that it is not logged in. */
export function adviseLogin(seat: CliSeat, host: Host): string | undefined {
  const key = findKeyOverride(seat, host);
  if (key) return `${key} is set, and is used in place of your login: replace that key or unset it.`;
  if (isInCodexSandbox(host.env))
    return `Codex's sandbox can hide a login, such as one in the keychain. ${LEAVE_SANDBOX}`;
  return seat.login_hint ? `Run: ${seat.login_hint}` : seat.login_help;
}
