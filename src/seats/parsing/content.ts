import * as z from "zod";

/** A field that a vendor may omit, null or reshape without spoiling the rest of the event. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

/** A call has a handful of events, fewer than would repay zod for compiling its parsers. */
const FEW_EVENTS = { jitless: true };

/** The event, if `value` is one. Others are passed over by their `key` alone: zod's errors are costly in a flood. */
export function parseEvent<Schema extends z.ZodType>(
  value: unknown,
  schema: Schema,
  key: string,
  known: readonly unknown[],
): z.output<Schema> | undefined {
  const isKnown = typeof value === "object" && value !== null && known.includes(Reflect.get(value, key));
  return isKnown ? schema.safeParse(value, FEW_EVENTS).data : undefined;
}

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

export function extractText(content: unknown): string {
  return blocksSchema
    .parse(content, FEW_EVENTS)
    .map((block) => (block.type === "text" ? (block.text ?? "") : ""))
    .join("");
}
