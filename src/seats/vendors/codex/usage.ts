import * as z from "zod";
import type { Usage } from "../../events.js";

const tokensSchema = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedInputTokens: z.number().catch(0),
  reasoningOutputTokens: z.number().catch(0),
});
type Tokens = z.infer<typeof tokensSchema>;
const updateSchema = z.object({ tokenUsage: z.object({ total: tokensSchema }) });

/** Codex counts tokens over the whole thread, and tells a client that resumes one where the count stands. */
export class CodexUsage {
  private total: Tokens | undefined;
  private before: Tokens | undefined;

  update(params: unknown): void {
    this.total = updateSchema.safeParse(params).data?.tokenUsage.total ?? this.total;
  }

  beginTurn(): void {
    this.before = this.total;
  }

  ofTurn(): Usage | undefined {
    const { total, before } = this;
    if (!total || total === before) return undefined;
    const spent = (kind: keyof Tokens): number => Math.max(0, total[kind] - (before?.[kind] ?? 0));
    return {
      input_tokens: spent("inputTokens"),
      output_tokens: spent("outputTokens"),
      cached_input_tokens: spent("cachedInputTokens") || undefined,
      reasoning_tokens: spent("reasoningOutputTokens") || undefined,
    };
  }
}
