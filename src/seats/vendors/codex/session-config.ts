import * as z from "zod";
import type { VendorSettings } from "../../launch/options.js";
import type { SessionOptions } from "../../session/driver.js";

const shellPolicySchema = z.looseObject({ set: z.record(z.string(), z.unknown()).catch({}) }).catch({ set: {} });

/** What a thread adds to the user's config.toml. A server that was already running has none of our environment. */
export function buildConfig({ vendorSettings, shellVariables }: SessionOptions): VendorSettings | undefined {
  if (Object.keys(shellVariables).length === 0) return vendorSettings;
  const policy = shellPolicySchema.parse(vendorSettings?.shell_environment_policy);
  return { ...vendorSettings, shell_environment_policy: { ...policy, set: { ...policy.set, ...shellVariables } } };
}
