import * as z from "zod";

/** A field that a vendor may omit, null or reshape without spoiling the rest of the event. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

/** A call has a handful of events, fewer than would repay zod for compiling its parsers. */
export const FEW_EVENTS = { jitless: true };

const words = lenient(z.string());

const blockSchema = z
  .object({
    type: words,
    text: words,
    thinking: words,
    id: words,
    name: words,
    input: z.unknown().optional(),
    tool_use_id: words,
    content: z.unknown().optional(),
    is_error: lenient(z.boolean()),
  })
  .catch({});

/** A message's content, which vendors send as a string or as blocks. */
export const blocksSchema = z
  .preprocess(
    (content) =>
      typeof content === "string" ? [{ type: "text", text: content }] : Array.isArray(content) ? content : [],
    z.array(blockSchema),
  )
  .catch([]);

export function textOf(content: unknown): string {
  return blocksSchema
    .parse(content, FEW_EVENTS)
    .map((block) => (block.type === "text" ? (block.text ?? "") : ""))
    .join("");
}
