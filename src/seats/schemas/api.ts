import * as z from "zod";
import { modelNameSchema, seatCommon } from "./common.js";

const address = z.string().refine((text) => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return /^https?:$/.test(url?.protocol ?? "") && !url?.username && !url?.password && !url?.search;
}, "use an http or https address without a password or a query, such as http://localhost:11434/v1");

export const apiSeatSchema = z.strictObject({
  kind: z.literal("api"),
  ...seatCommon,
  api: z
    .enum(["anthropic", "openai"])
    .describe("The wire protocol: Anthropic Messages, or OpenAI's Chat Completions and Responses."),
  model: modelNameSchema.describe("The model to ask for."),
  base_url: address.optional().describe("The service's address; by default the vendor's own."),
  api_key_env: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, "give the name of the variable that holds the key, not the key")
    .optional()
    .describe("The name of the variable that holds the key. With a base_url and no name, no key is sent."),
  max_output_tokens: z.int().positive().optional().describe("The longest reply to ask for."),
  context_tokens: z.int().min(1000).optional().describe("The model's context window, which decides when to compact."),
  images: z.boolean().optional().describe("false for a model that takes no images."),
  cache_key: z
    .boolean()
    .optional()
    .describe("Whether to send OpenAI's prompt_cache_key. By default, only to OpenAI's own service or models."),
});
export type ApiSeat = z.infer<typeof apiSeatSchema>;
