import * as z from "zod";
import { ANSWER_STAGE, CHAIR_STAGE, nameCall, REVISE_STAGE } from "./call-name.js";

const unnamedCallSchema = z.looseObject({
  call: z.undefined().optional(),
  seat: z.string(),
  round: z.number(),
  chair: z.boolean().optional(),
});

/** Version 1 of the journal knew a call only by its seat and round. */
export function upgradeEntry(value: unknown): unknown {
  const entry = unnamedCallSchema.safeParse(value).data;
  if (!entry) return value;
  const roundStage = entry.round === 1 ? ANSWER_STAGE : REVISE_STAGE;
  return { ...entry, ...nameCall(entry.chair ? CHAIR_STAGE : roundStage, entry.round, entry.seat) };
}
