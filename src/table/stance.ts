import type { Peers, Stance } from "../contracts/call.js";

export type StanceLabel = "POSITION" | "ANSWER" | "CONFIDENCE" | "CHANGED" | "RANKING";

export interface StanceOptions {
  choices?: readonly string[];
  shortAnswer?: boolean;
  peers?: Peers;
}

export function readStance(text: string, { choices, shortAnswer, peers = [] }: StanceOptions = {}): Stance {
  const read = (label: StanceLabel): string | undefined => new RegExp(`^${label}: *(.+)`, "m").exec(text)?.[1];
  const answer = read("ANSWER");
  const changed = read("CHANGED");
  return {
    position: read("POSITION"),
    answer: answer && choices ? matchChoice(answer, choices) : shortAnswer ? answer : undefined,
    confidence: read("CONFIDENCE"),
    changed: changed === undefined ? undefined : /^yes/i.test(changed),
    ranking: read("RANKING")
      ?.split(">")
      .flatMap((label) => peers.find((peer) => peer.label === label.trim())?.seat ?? []),
  };
}

export function withoutStanceLines(text: string, labels: readonly StanceLabel[]): string {
  return text
    .split("\n")
    .filter((line) => !labels.some((label) => line.startsWith(`${label}:`)))
    .join("\n");
}

export function matchChoice(answer: string, choices: readonly string[]): string | undefined {
  const named = choices.find((choice) => choice.toLowerCase() === answer.toLowerCase());
  return named ?? (/^[A-Z]\b/.test(answer) ? choices[answer.charCodeAt(0) - 65] : undefined);
}
