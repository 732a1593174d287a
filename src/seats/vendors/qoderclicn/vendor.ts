import type { Vendor } from "../vendor.js";

export const qoderclicn: Vendor = {
  buildLaunch: ({ isolated }, preset) => ({
    args: ["--acp", ...(isolated ? preset.args : ["--permission-mode", "default"])],
  }),
  session: { protocol: "acp", can: { effort: true, plan: false, sandboxes: ["read-only"] }, ownModelNames: true },
};
