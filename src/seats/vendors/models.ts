import { distance } from "fastest-levenshtein";

export interface KnownModel {
  backend: string;
  /** What to ask that backend for. */
  model: string;
}

/** The first pattern that fits wins, and the config's `models` come before these. */
const BUILT_IN: Record<string, string[]> = {
  claude: ["opus", "sonnet", "haiku", "fable", "opusplan", "opus[1m]", "sonnet[1m]", "claude-*"],
  codex: ["gpt-5.5", "gpt-5", "sol", "astra", "gpt-*", "o1", "o3", "o1-*", "o3-*", "o4-*", "codex-*"],
  kimi: ["kimi-*"],
  gemini: ["gemini-2.5-pro", "gemini-*"],
  qwen: ["qwen*"],
};

const PROVIDER = /^(?:anthropic|open-?ai|google)-(?=.)|^claude-(?=(?:opus|sonnet|haiku|fable)$)/;

function normalised(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[/_\s]+/g, "-");
}

function fits(pattern: string, name: string): boolean {
  const parts = normalised(pattern)
    .split("*")
    .map((part) => part.replace(/[^\w-]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(name);
}

/** The backend that runs a model, where a table says so. */
export function findModel(name: string, configured: Record<string, string>): KnownModel | undefined {
  const own = Object.entries(configured).find(([pattern]) => fits(pattern, normalised(name)));
  if (own) return { backend: own[1], model: name };
  const plain = normalised(name).replace(PROVIDER, "").replace(PROVIDER, "");
  const backend = Object.keys(BUILT_IN).find((key) => BUILT_IN[key]?.some((pattern) => fits(pattern, plain)));
  // Kimi's names come from its user's config, and must reach it as they were written.
  return backend === undefined ? undefined : { backend, model: backend === "kimi" ? name : plain };
}

/** The three known names most like `name`, of one backend or of all. */
export function similarModels(name: string, configured: Record<string, string>, backend?: string): string[] {
  const rows = [
    ...Object.entries(configured),
    ...Object.entries(BUILT_IN).flatMap(([owner, patterns]) => patterns.map((pattern) => [pattern, owner] as const)),
  ];
  const wanted = normalised(name).slice(0, 100);
  const edits = (pattern: string): number => distance(wanted, pattern) / Math.max(wanted.length, pattern.length);
  return rows
    .filter(([, owner]) => (backend ?? owner) === owner)
    .map(([pattern]) => pattern)
    .sort((a, b) => edits(a) - edits(b))
    .slice(0, 3);
}
