import { UsageError } from "../../base/errors.js";
import type { Overrides, Rounds } from "../../config/schema.js";
import type { ConsultInput } from "../../consult/plan.js";
import type { Format } from "../../review/formats/names.js";
import type { Effort } from "../../seats/schemas/common.js";

export interface SeatFlags {
  config?: string;
  table?: string;
  seat?: string[];
}

export interface TableFlags extends SeatFlags {
  chair?: string;
  effort?: Effort;
  rounds?: Rounds;
  blind?: boolean;
  seed?: string;
  workspace?: string;
}

export interface LimitFlags {
  timeout?: number;
  totalTimeout?: number;
  grace?: number;
  maxOutputBytes?: number;
  maxRequestChars?: number;
  maxCost?: number;
}

export interface BaselineFlags {
  baseline?: string;
  baselineText?: string;
}

export interface PublishFlags {
  format?: Format;
  post?: boolean;
}

export interface ResultFlags extends PublishFlags {
  strict?: boolean;
  json?: boolean;
}

export interface ShowFlags extends PublishFlags {
  full?: boolean;
  seat?: string;
  round?: number;
  prompts?: boolean;
  html?: boolean;
  output?: string;
  json?: boolean;
}

export function parseOverrides(flags: LimitFlags): Overrides {
  const {
    timeout: timeout_s,
    totalTimeout: total_timeout_s,
    grace: grace_s,
    maxOutputBytes: max_output_bytes,
    maxRequestChars,
  } = flags;
  return {
    timeout_s,
    total_timeout_s,
    grace_s,
    max_output_bytes,
    max_cost_usd: flags.maxCost,
    ...(maxRequestChars && { max_request_chars: maxRequestChars }),
  };
}

export function parseBaseline({ baseline: path, baselineText: text }: BaselineFlags): ConsultInput["baseline"] {
  if (path === undefined) return text === undefined ? undefined : { text };
  if (text === undefined) return { path };
  throw new UsageError("bad_usage", "A run has one baseline.", "Give --baseline or --baseline-text, not both.");
}

export function parseTableOptions(flags: TableFlags & LimitFlags): Omit<ConsultInput, "request"> {
  const { config, table, seat: seats, chair, effort, rounds, blind, seed, workspace } = flags;
  return { config, table, seats, chair, effort, rounds, blind, seed, workspace, overrides: parseOverrides(flags) };
}
