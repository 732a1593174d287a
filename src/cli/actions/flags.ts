import type { ConsultOptions } from "../../app/plan.js";
import type { Overrides } from "../../contracts/config.js";
import type { LimitFlags, TableFlags } from "../commands/options.js";

export function overridesOf(flags: LimitFlags): Overrides {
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
    ...(maxRequestChars && { max_request_chars: maxRequestChars }),
  };
}

export function tableOptionsOf(flags: TableFlags & LimitFlags): Omit<ConsultOptions, "request"> {
  const { config, seat: seats, chair, rounds, blind, seed, workspace } = flags;
  return { config, seats, chair, rounds, blind, seed, workspace, overrides: overridesOf(flags) };
}
