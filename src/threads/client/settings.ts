import type { GivenSettings } from "../../seats/session/thread.js";

/** A turn's settings, as the command line and the library name them. */
export interface SettingOptions extends Omit<GivenSettings, "request_timeout_s" | "service_tier"> {
  requestTimeout?: number | undefined;
}

export function pickSettings(options: SettingOptions): GivenSettings {
  const { model, effort, instructions, sandbox, approvals, plan, requestTimeout } = options;
  return { model, effort, instructions, sandbox, approvals, plan, request_timeout_s: requestTimeout };
}
