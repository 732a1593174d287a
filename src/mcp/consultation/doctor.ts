import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { examine } from "../../doctor/doctor.js";
import { renderDoctorReport } from "../../doctor/render.js";
import { defineTool, LOCAL_READ, type McpTool } from "../tool.js";
import { DEFAULT_WAIT_S } from "./run-result.js";

const checksSchema = z.array(
  z.object({
    name: z.string(),
    status: z.enum(["ok", "warning", "problem", "not_checked"]),
    message: z.string(),
    hint: z.string().optional().describe("The fix, for the user to apply."),
  }),
);

export function doctorTool(host: Host): McpTool {
  return defineTool({
    name: "superbrain_doctor",
    title: "Check the seats",
    description: `Checks SuperBrain's config and whether each seat is installed and logged in, with a fix for each \
problem. Use it when a consultation failed, or the user asks about SuperBrain's set-up. It calls no model.`,
    input: z.strictObject({
      table: z.string().optional().describe("A named table of the user's config to check."),
      seats: z
        .array(z.string())
        .max(16)
        .optional()
        .describe("Presets or seats to check, in place of the user's table."),
    }),
    output: z.object({
      ok: z.boolean().describe("Enough seats are usable for a consultation."),
      quorum: z.number(),
      usable: z.number(),
      checks: checksSchema,
      seats: z.array(z.object({ id: z.string(), label: z.string(), usable: z.boolean(), checks: checksSchema })),
    }),
    annotations: LOCAL_READ,
    async run({ table, seats }) {
      const report = await Promise.race([
        examine({ table, seats }, host),
        sleep(DEFAULT_WAIT_S * 1000, undefined, { ref: false }),
      ]);
      if (!report) {
        const hint = "Check fewer seats at a time, or ask the user to run superbrain doctor in a terminal.";
        throw new UsageError("busy", `The seats' programs have not answered in ${DEFAULT_WAIT_S} s.`, hint);
      }
      return { data: report, text: renderDoctorReport(report) };
    },
  });
}
