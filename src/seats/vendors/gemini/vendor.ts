import { ACP_MODES, type Vendor } from "../vendor.js";

export const gemini: Vendor = {
  buildLaunch: (_options, preset) => ({ args: ["--acp", ...preset.args] }),
  models: ["gemini-2.5-pro", "gemini-*"],
  session: { protocol: "acp", forgetsInterrupted: true, modes: { ...ACP_MODES, "workspace-write": "autoEdit" } },
};
