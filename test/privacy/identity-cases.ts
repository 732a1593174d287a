import { redactNames } from "../../src/privacy/names.js";

const SEATS = [
  { id: "claude", names: ["claude", "Claude", "Claude Code", "Anthropic"], models: /claude|opus|sonnet|haiku/ },
  { id: "codex", names: ["codex", "Codex", "OpenAI", "ChatGPT", "GPT"], models: /gpt|codex|^o\d/ },
  { id: "kimi", names: ["kimi", "Kimi", "Kimi Code", "Moonshot", "Moonshot AI", "月之暗面"], models: /kimi/ },
  { id: "qoderclicn", names: ["qoderclicn", "Qoder", "Qoder CLI", "qodercli"], models: /qoder/ },
];

export interface IdentityCase {
  text: string;
  author_model?: string | undefined;
  must_go: string[];
  must_stay: string[];
}

/**
 * Redacts a case at the built-in table, under a request that names no product. Its author is the seat of its model, or
 * an added seat for any other model. A case that names no model is tried with each seat as its author.
 */
export function judgeCase({ text, author_model: model, must_go, must_stay }: IdentityCase) {
  const own = model === undefined ? undefined : SEATS.find((seat) => seat.models.test(model));
  const added = model === undefined || own ? [] : [{ id: model, names: [model, model] }];
  const seats = [...SEATS, ...added].map(({ id, names }, nth) => ({ id, names, label: `Peer ${"ABCDE"[nth]}` }));
  const authors = model === undefined ? SEATS.map(({ id }) => id) : [own?.id ?? model];
  const results = authors.map((author) => redactNames(text, { author, seats, requestText: "What do you think?" }));
  return {
    results,
    leaked: must_go.filter((name) => results.some((result) => result.includes(name))),
    damaged: must_stay.filter((term) => results.some((result) => result.split(term).length < text.split(term).length)),
  };
}
