import * as z from "zod";
import { modelNameSchema, seatCommon } from "./seat-common.js";

export const apiSeatSchema = z.strictObject({
  kind: z.literal("api"),
  ...seatCommon,
  api: z.enum(["anthropic", "openai"]).describe("The wire protocol: Anthropic Messages or OpenAI Chat Completions."),
  model: modelNameSchema.describe("The model to ask for."),
  base_url: z.string().optional().describe("The service's address."),
  api_key_env: z.string().optional().describe("The name of the variable that holds the key."),
});
export type ApiSeat = z.infer<typeof apiSeatSchema>;
