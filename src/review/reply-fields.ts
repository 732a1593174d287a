import * as z from "zod";
import type { Severity } from "../runs/findings/severity.js";

const objectSchema = z.record(z.string(), z.unknown());

/** Reads one item of a model's list, whatever the case of its keys. The first of `names` that has text wins. */
export function openItem(item: unknown): (...names: string[]) => string | undefined {
  const entries = Object.entries(objectSchema.safeParse(item).data ?? {});
  const fields = new Map(entries.map(([key, value]) => [key.toLowerCase().replace(/[\s_-]/g, ""), value]));
  const readText = (value: unknown): string =>
    [value]
      .flat()
      .filter((piece) => typeof piece === "string" || typeof piece === "number")
      .join("\n")
      .trim();
  return (...names) => names.map((name) => readText(fields.get(name))).find(Boolean);
}

/** The meaning of the first known word in a field. */
export function matchWord<Meaning>(text: string | undefined, words: readonly [Meaning, RegExp][]): Meaning | undefined {
  const found = words.map(([meaning, pattern]) => ({ meaning, at: text?.toLowerCase().search(pattern) ?? -1 }));
  return found.filter(({ at }) => at !== -1).sort((a, b) => a.at - b.at)[0]?.meaning;
}

const SEVERITY_WORDS: [Severity, RegExp][] = [
  ["critical", /\b(?:crit|block|fatal|severe|p0|s0)|致命|严重|阻断/],
  ["high", /\b(?:high|major|error|important|serious|p1|s1)|高|重要/],
  ["medium", /\b(?:med|mid|moderate|warn|normal|p2|s2)|中|一般/],
  ["low", /\b(?:low|minor|nit|info|trivial|note|suggest|style|non|p[34]|s[34])|低|轻微|建议/],
];

export function readSeverity(text: string | undefined): Severity | undefined {
  return matchWord(text, SEVERITY_WORDS);
}
