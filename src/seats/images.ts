import * as z from "zod";
import { IMAGE_TYPES } from "../material/material.js";

/** `data` is in Base64. */
export const turnImageSchema = z.object({ media_type: z.enum(IMAGE_TYPES), data: z.string() });
export type TurnImage = z.infer<typeof turnImageSchema>;

/** As Anthropic's Messages protocol has it, and Claude Code with it. */
export function buildImageBlock({ media_type, data }: TurnImage): object {
  return { type: "image", source: { type: "base64", media_type, data } };
}
