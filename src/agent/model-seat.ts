import { UsageError } from "../base/errors.js";
import type { SeatChoice } from "../seats/agent.js";

/** Only names that one service owns: a wrong guess would send the task to a stranger. */
const SERVICES: [preset: string, models: RegExp][] = [
  ["anthropic", /^claude-[\w.-]*\d[\w.-]*$/],
  ["openai", /^(gpt-\d|o\d)[\w.-]*$/],
  ["deepseek", /^deepseek-(chat|reasoner|flash|v[4-9][\w.-]*)$/],
  ["moonshot", /^(kimi|moonshot)-[\w.-]+$/],
  ["dashscope", /^qwen[\d.]*-(coder-)?(max|plus|flash|turbo)[\w.-]*$/],
  // "claude:opus" is a seat, not one of Ollama's models with its tag.
  ["ollama", /^(?!(?:claude|codex|anthropic|openai|deepseek|moonshot|dashscope|openrouter|ollama):)[\w.-]+:[\w.-]+$/],
];

/** The seat that was given, or the API seat that serves the model. */
export function chooseSeat<Choice extends SeatChoice>({
  seat,
  model,
}: {
  seat?: Choice | undefined;
  model?: string | undefined;
}): Choice | string {
  if (model === undefined && seat !== undefined) return seat;
  if (model === undefined || seat !== undefined) {
    const message = `An agent needs a seat or a model${seat === undefined ? "" : ", not both"}.`;
    throw new UsageError("bad_usage", message, "A seat can name its model, as in claude:opus.");
  }
  const [preset] = SERVICES.find(([, models]) => models.test(model)) ?? [];
  if (preset) return `${preset}:${model}`;
  throw new UsageError(
    "bad_usage",
    `The name "${model}" does not say which service runs it.`,
    `Give a seat in its place, such as claude:${model}, ollama:${model} or openrouter:${model}.`,
  );
}
