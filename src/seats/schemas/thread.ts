import * as z from "zod";
import { seatCommon } from "./common.js";

export const threadSeatSchema = z.strictObject({
  kind: z.literal("thread"),
  ...seatCommon,
  backend: z
    .string()
    .min(1)
    .optional()
    .describe("The preset whose program holds the conversation; by default, the model's."),
  thread: z.string().min(1).optional().describe("An existing thread to seat, by name or id."),
});
export type ThreadSeat = z.infer<typeof threadSeatSchema>;

export const superAgentsSeatSchema = z.strictObject({
  kind: z.literal("super-agents"),
  ...seatCommon,
  command: z.array(z.string()).min(1).optional().describe('Starts the MCP server; by default ["super-agents-mcp"].'),
  backend: z.enum(["codex", "claude_code"]).optional().describe("By default the model's, or else the server's own."),
});
export type SuperAgentsSeat = z.infer<typeof superAgentsSeatSchema>;
