import * as z from "zod";
import { clip, grouped } from "../../base/text.js";
import type { ToolImage, ToolOffer } from "./model.js";
import type { LoopSession } from "./session.js";

export interface ToolContext extends Pick<LoopSession, "signal" | "emit"> {
  callId: string;
  /** Sends an image with the call's result. Only the loop offers it. */
  attach?(image: ToolImage): void;
}

export interface Tool extends ToolOffer {
  readOnly: boolean;
  /** Called before a run starts, so that what it throws is a refusal. */
  prepare?(): Promise<unknown>;
  /** What it throws goes to the model as an error. It must end soon after the signal aborts. */
  run(input: unknown, context: ToolContext): Promise<string>;
  /** State that the model must still know after its history has been summarised. */
  recall?(): string;
}

interface TypedTool<Input extends z.ZodObject> extends Omit<Tool, "inputSchema" | "run"> {
  input: Input;
  run(input: z.output<Input>, context: ToolContext): string | Promise<string>;
}

/** A tool whose arguments are described to the model, and checked, by one zod schema. */
export function typedTool<Input extends z.ZodObject>({ input, run, ...rest }: TypedTool<Input>): Tool {
  const { $schema, ...inputSchema } = z.toJSONSchema(input, { io: "input", target: "draft-7" });
  return {
    ...rest,
    inputSchema,
    async run(given, context) {
      const parsed = await input.safeParseAsync(given);
      if (!parsed.success) throw new Error(`Wrong arguments for ${rest.name}:\n${z.prettifyError(parsed.error)}`);
      return run(parsed.data, context);
    },
  };
}

/** Keeps both ends, because a log states its command first and its error last. */
export function withoutMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  const tail = text.slice(text.length - half).replace(/^[\udc00-\udfff]/, "");
  return `${clip(text, half)}\n[${grouped(text.length - 2 * half)} characters left out]\n${tail}`;
}
