import { distance } from "fastest-levenshtein";
import { VENDORS } from "./registry.js";

export interface KnownModel {
  backend: string;
  /** What to ask that backend for. */
  model: string;
}

const PROVIDER = /^(?:anthropic|open-?ai|google)-(?=.)|^claude-(?=(?:opus|sonnet|haiku|fable)$)/;

function normalise(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[/_\s]+/g, "-");
}

function fits(pattern: string, name: string): boolean {
  const parts = normalise(pattern)
    .split("*")
    .map((part) => part.replace(/[^\w-]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(name);
}

/** The backend that runs a model. The first pattern that fits wins, and the config's come before the vendors'. */
export function findModel(name: string, configured: Record<string, string>): KnownModel | undefined {
  const own = Object.entries(configured).find(([pattern]) => fits(pattern, normalise(name)));
  if (own) return { backend: own[1], model: name };
  const plain = normalise(name).replace(PROVIDER, "").replace(PROVIDER, "");
  const found = Object.entries(VENDORS).find(([, { models }]) => models?.some((pattern) => fits(pattern, plain)));
  return found && { backend: found[0], model: found[1].exactModelNames ? name : plain };
}

/** The three known names most like `name`, of one backend or of all. */
export function findSimilarModels(name: string, configured: Record<string, string>, backend?: string): string[] {
  const rows = [
    ...Object.entries(configured),
    ...Object.entries(VENDORS).flatMap(([owner, { models = [] }]) =>
      models.map((pattern) => [pattern, owner] as const),
    ),
  ];
  const wanted = normalise(name).slice(0, 100);
  const edits = (pattern: string): number => distance(wanted, pattern) / Math.max(wanted.length, pattern.length);
  return rows
    .filter(([, owner]) => (backend ?? owner) === owner)
    .map(([pattern]) => pattern)
    .sort((a, b) => edits(a) - edits(b))
    .slice(0, 3);
}
