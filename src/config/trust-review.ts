// What the user is shown before they trust a repository's config.
import { existsSync } from "node:fs";
import { UsageError } from "../base/errors.js";
import { computeHash } from "../base/hash.js";
import type { Host } from "../base/host.js";
import { clip, listed } from "../base/text.js";
import { expandGroups } from "../seats/launch/template.js";
import type { Seat } from "../seats/seat.js";
import { parseDocument } from "./document.js";
import { parseConfig } from "./parse.js";
import { findRepositoryConfig } from "./paths.js";
import { describeConfigFile, readRepositoryConfig } from "./trust.js";

export interface TrustReview {
  path: string;
  sha256: string;
  /** The whole file as it was parsed, so that no comment or spacing can hide a field. */
  config: unknown;
  /** Each different thing that a seat of any table would do. */
  seats: { id: string; action: string }[];
}

function describeCommand(words: string[]): string {
  return words.map((word) => (/^[\w./:=@{}-]+$/.test(word) ? word : JSON.stringify(word))).join(" ");
}

function describeAction(seat: Seat): string {
  switch (seat.kind) {
    case undefined:
    case "cli": {
      const args = expandGroups(seat.args, seat.arg_groups).filter((arg) => arg !== "{options}");
      return `runs ${describeCommand([seat.executable])} ${clip(describeCommand(args), 200)}`.trimEnd();
    }
    case "api": {
      const key = seat.api_key_env ? [`the key in $${seat.api_key_env}`] : seat.base_url ? [] : ["your key"];
      return `sends ${listed(["your material", ...key])} to ${seat.base_url ?? `the ${seat.api} API`}`;
    }
    case "thread":
      return seat.thread ? `speaks in your thread ${seat.thread}` : `starts a thread on ${seat.backend ?? seat.model}`;
    case "super-agents":
      return `runs ${describeCommand(seat.command ?? ["super-agents-mcp"])}`;
  }
}

/** A config that is not valid is refused here, so it is never trusted. */
export function reviewRepositoryConfig(host: Host): TrustReview {
  const path = findRepositoryConfig(host);
  if (!existsSync(path)) {
    const hint = "Write the repository's seats and tables there, as in your own config, and then trust it.";
    throw new UsageError("not_found", `There is no ${path}.`, hint);
  }
  const bytes = readRepositoryConfig(path);
  const document = parseDocument(bytes, describeConfigFile(path));
  const config = parseConfig(document, path, host);
  const seats = [config, ...(config.tables?.values() ?? [])]
    .flatMap(({ seats, chair }) => (chair ? [...seats, chair] : seats))
    .map((seat) => ({ id: seat.id, action: describeAction(seat) }));
  const distinct = new Map(seats.map((seat) => [JSON.stringify(seat), seat]));
  return { path, sha256: computeHash(bytes), config: document.value, seats: [...distinct.values()] };
}
