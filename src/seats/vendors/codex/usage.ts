import * as z from "zod";
import type { Usage } from "../../events.js";

export const tokensSchema = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedInputTokens: z.number().catch(0),
  reasoningOutputTokens: z.number().catch(0),
});
type Tokens = z.infer<typeof tokensSchema>;
const updateSchema = z.object({ tokenUsage: z.object({ total: tokensSchema, last: tokensSchema }) });

function subtract(total: Tokens, part: Tokens | undefined): Tokens {
  const less = (kind: keyof Tokens): number => Math.max(0, total[kind] - (part?.[kind] ?? 0));
  return {
    inputTokens: less("inputTokens"),
    outputTokens: less("outputTokens"),
    cachedInputTokens: less("cachedInputTokens"),
    reasoningOutputTokens: less("reasoningOutputTokens"),
  };
}

export function toUsage(tokens: Tokens): Usage {
  return {
    input_tokens: tokens.inputTokens,
    output_tokens: tokens.outputTokens,
    cached_input_tokens: tokens.cachedInputTokens || undefined,
    reasoning_tokens: tokens.reasoningOutputTokens || undefined,
  };
}

/** Codex counts tokens over the whole thread, and tells a client that resumes one where the count stands. */
export class CodexUsage {
  private total: Tokens | undefined;
  private before: Tokens | undefined;

  update(params: unknown): void {
    const usage = updateSchema.safeParse(params).data?.tokenUsage;
    if (!usage) return;
    // A fork carries its source's count on without saying so first.
    this.before ??= subtract(usage.total, usage.last);
    this.total = usage.total;
  }

  beginTurn(): void {
    this.before = this.total;
  }

  ofTurn(): Usage | undefined {
    const { total, before } = this;
    if (!total || total === before) return undefined;
    return toUsage(subtract(total, before));
  }
}
