import * as z from "zod";
import { POINT_STATUSES } from "./statuses.js";

export const pointVerdictSchema = z.object({
  id: z.string(),
  verdict: z.enum(["agree", "disagree", "unsure", "same"]),
  reason: z.string().optional().describe("For unsure, what would settle it."),
  same_as: z.string().optional(),
});
export type PointVerdict = z.infer<typeof pointVerdictSchema>;

/** A point as one seat wrote it, under the id that round 2 shows. */
export const listedPointSchema = z.object({ id: z.string(), seat: z.string(), text: z.string() });
export type ListedPoint = z.infer<typeof listedPointSchema>;

export const pointSchema = z.object({
  id: z.string(),
  status: z.enum(POINT_STATUSES),
  text: z.string(),
  raised_by: z.array(z.string()).describe("The seats that made it in round 1."),
  verdicts: z.array(
    z.object({
      seat: z.string(),
      verdict: z.enum(["agree", "disagree", "unsure"]),
      reason: z.string().optional().describe("For unsure, what would settle it."),
    }),
  ),
  duplicates: z.array(listedPointSchema).optional().describe("Other points that round 2 found to be this same one."),
});
export type Point = z.infer<typeof pointSchema>;
