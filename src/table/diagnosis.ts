import type { Host } from "../base/host.js";
import { isInCodexSandbox, LEAVE_SANDBOX } from "../process/codex-sandbox.js";
import type { Audit } from "../runs/audit.js";

export interface Diagnosis {
  message: string;
  hint: string;
}

/** Codex says so in the environment when its sandbox has no network. */
export function sandboxWithoutNetwork({ env }: Host): Diagnosis | undefined {
  if (env.CODEX_SANDBOX_NETWORK_DISABLED !== "1") return undefined;
  return {
    message:
      "This is running inside Codex's sandbox, which allows no network access, so seats cannot reach their vendors.",
    hint: LEAVE_SANDBOX,
  };
}

/** Why a background run did not start, where Codex is the host: its sandbox can block the process, or its record. */
export function sandboxAgainstBackground(host: Host): Diagnosis | undefined {
  if (!host.env.CODEX_THREAD_ID) return sandboxWithoutNetwork(host);
  const message = "A background run could not be started and saved, as happens inside Codex's sandbox.";
  return sandboxWithoutNetwork(host) ?? { message, hint: LEAVE_SANDBOX };
}

const HIDDEN_LOGIN: Diagnosis = {
  message: "This is running inside Codex's sandbox, where a seat may not see its login.",
  hint: LEAVE_SANDBOX,
};

/** One cause behind a run's failures, where there is one to name. */
export function diagnose(audit: Audit, host: Host): Diagnosis | undefined {
  const errors = audit.seats.flatMap((seat) => seat.rounds.at(-1)?.error ?? []);
  const blocked = errors.filter(({ code }) =>
    ["network", "exit_failure", "timeout", "provider_error", "unparseable", "empty_answer"].includes(code),
  );
  if (blocked.length === 0) {
    const hidden = isInCodexSandbox(host.env) && errors.some(({ code }) => code === "not_logged_in");
    return hidden ? HIDDEN_LOGIN : undefined;
  }
  const readOnly = blocked.some(
    ({ message }) =>
      /read-only file system|EROFS/i.test(message) ||
      (host.env.CODEX_SANDBOX && /operation not permitted|EPERM/i.test(message)),
  );
  const message = "A seat could not write to its home folder, as happens inside Codex's sandbox.";
  return sandboxWithoutNetwork(host) ?? (readOnly ? { message, hint: LEAVE_SANDBOX } : undefined);
}

/** For a newcomer whose table is mostly empty. */
export const TOO_FEW_SEATS: Diagnosis = {
  message:
    "Install the missing CLIs, or let superbrain init seat those that you have, or fill two seats from one: --seat claude:opus --seat claude:sonnet.",
  hint: "To see a consultation with no account: superbrain demo",
};
