import { ACP_MODES, type Vendor } from "../vendor.js";

export const qwen: Vendor = {
  buildLaunch: (_options, preset) => ({ args: ["--acp", ...preset.args] }),
  models: ["qwen*"],
  session: { protocol: "acp", ownModelNames: true, modes: { ...ACP_MODES, "workspace-write": "auto-edit" } },
};
