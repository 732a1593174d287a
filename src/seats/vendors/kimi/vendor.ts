import { ACP_MODES, type Vendor } from "../vendor.js";

export const kimi: Vendor = {
  buildLaunch({ isolated }, { files }) {
    if (!isolated) return { args: ["acp"] };
    // Under ACP it ignores --agent-file, but lets the folder replace its default agent.
    const agent = files["seat.md"]?.replace("name: seat", "name: agent\noverride: true") ?? "";
    return { args: ["acp"], files: { ".kimi-code/agents/agent.md": agent } };
  },
  models: ["kimi-*"],
  exactModelNames: true,
  session: {
    protocol: "acp",
    takesImages: true,
    loadDriver: async () => (await import("./session.js")).openKimi,
    can: { effort: true },
    selectsModel: true,
    ownModelNames: true,
    modes: { ...ACP_MODES, "workspace-write": "default" },
  },
};
