import { UsageError } from "../../base/errors.js";
import { currentHost, type Host } from "../../base/host.js";
import { printable, printableLine } from "../../base/text.js";
import { findRepositoryConfig } from "../../config/paths.js";
import { hasTrustRecord, recordTrust } from "../../config/trust.js";
import { reviewRepositoryConfig, type TrustReview } from "../../config/trust-review.js";
import { isInsideSeat } from "../../process/environment.js";
import { print, printJson, tell } from "../print.js";
import { ask, hasTerminal } from "./agent-prompts.js";

export interface TrustFlags {
  yes?: boolean;
  revoke?: boolean;
  json?: boolean;
}

function renderReview({ path, config, seats }: TrustReview): string {
  return [
    printableLine(`${path} holds:`),
    printable(JSON.stringify(config, null, 2)),
    "",
    "With it, in place of your own config:",
    ...seats.map(({ id, action }) => printableLine(`  ${id} ${action}`)),
    "Programs run as you, with your environment. Trust covers this file, not later changes to the programs it names.",
  ].join("\n");
}

async function confirm(): Promise<void> {
  if (!hasTerminal()) {
    const hint = "Once you have read what it would run: superbrain trust --yes";
    throw new UsageError("refused", "Nothing was trusted, since there is no terminal to ask in.", hint);
  }
  if (/^y(es)?$/i.test((await ask("Trust it? [y/N]")).trim())) return;
  throw new UsageError("refused", "Nothing was trusted.", "To withdraw earlier trust: superbrain trust --revoke");
}

function revoke({ json }: TrustFlags, host: Host): void {
  const path = findRepositoryConfig(host);
  // The record stays, so that a run which began with this config cannot be continued with it.
  if (hasTrustRecord(path, host)) recordTrust(path, null, host);
  if (json) printJson({ path, trusted: false });
  else print(`${printableLine(path)} is not trusted, so it is ignored.\n`);
}

export async function trust(flags: TrustFlags): Promise<void> {
  const host = currentHost();
  if (isInsideSeat(host))
    throw new UsageError("refused", "A seat cannot decide what is trusted.", "Leave it to the user.");
  if (flags.revoke) return revoke(flags, host);
  const review = reviewRepositoryConfig(host);
  // The question goes to stderr, and must never be seen without what it is about.
  if (flags.json || (!flags.yes && hasTerminal())) tell(renderReview(review));
  else print(`${renderReview(review)}\n`);
  if (!flags.yes) await confirm();
  recordTrust(review.path, review.sha256, host);
  if (host.env.SUPERBRAIN_CONFIG) tell("warning: SUPERBRAIN_CONFIG is set, and the file that it names comes first.");
  if (flags.json) printJson({ ...review, trusted: true });
  else print(`Trusted until it changes (sha256 ${review.sha256.slice(0, 12)}).\n`);
}
