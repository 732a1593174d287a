import { parse as parseJsonc } from "jsonc-parser";
import { fieldsSchema } from "../../presets.js";
import type { Vendor } from "../vendor.js";

export const opencode: Vendor = {
  buildLaunch({ isolated, access, plan }, { env }) {
    if (isolated) return { args: ["acp", "--pure"] };
    if (access === "full") return { args: ["acp"] };
    // It runs anything unasked by default. MCP tools are called SERVER_TOOL. The plan agent may not edit at all,
    // which must not be relaxed to asking.
    const asked = ["bash", "task", "*_*", ...(access === "write" || plan ? [] : ["edit"])];
    const permission = Object.fromEntries(asked.map((tool) => [tool, "ask"]));
    // An agent's own permissions outrank the general ones.
    const config = {
      ...fieldsSchema.catch({}).parse(parseJsonc(env.OPENCODE_CONFIG_CONTENT ?? "")),
      agent: { [plan ? "plan" : "build"]: { permission } },
    };
    return {
      args: ["acp"],
      env: { OPENCODE_PERMISSION: JSON.stringify(permission), OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    };
  },
  session: {
    protocol: "acp",
    selectsModel: true,
    ownModelNames: true,
    modes: {
      "read-only": "build",
      "workspace-write": "build",
      "danger-full-access": "build",
      plan: "plan",
      seat: "seat",
    },
  },
};
