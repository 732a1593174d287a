/** What one seat of a demo says. */
export interface DemoRole {
  id: string;
  /** Words of its first answer, by which the others find it among their peers. */
  motto?: string;
  first: string;
  /** `peer` gives the label under which another seat was shown, and `claim` the id of the claim with those words. */
  second(peer: (id: string) => string, claim: (words: string) => string): string;
}

export type DemoFormat = "text" | "claude-json" | "codex-jsonl" | "kimi-jsonl";

/** Each writes in another CLI's format, so that a demo goes through every parser. */
export const DEMO_SEATS: { id: string; label: string; format: DemoFormat; thinkingMs: number }[] = [
  { id: "alder", label: "Alder", format: "claude-json", thinkingMs: 900 },
  { id: "birch", label: "Birch", format: "codex-jsonl", thinkingMs: 1300 },
  { id: "cedar", label: "Cedar", format: "kimi-jsonl", thinkingMs: 700 },
  { id: "dogwood", label: "Dogwood", format: "text", thinkingMs: 1100 },
];
