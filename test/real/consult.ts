import { type Audit, auditSchema } from "../../src/runs/audit.js";
import type { Sandbox } from "./sandbox.js";

export const QUESTION = "SQLite or Postgres for a small team's wiki?";

/** The default seats that can answer without a vendor account. */
export const DEFAULT_SEATS = ["claude", "codex", "kimi"] as const;
export const OTHER_SEATS = ["gemini", "qwen", "opencode"] as const;
/** The presets that cannot hold a thread. */
export const ONE_SHOT_SEATS = ["copilot", "pi", "droid"] as const;

/** Holds a consultation with these entries as the config's seats. */
export async function consult(box: Sandbox, seats: readonly (string | object)[], ...args: string[]): Promise<Audit> {
  const config = box.write("table.json", { seats });
  const { stdout, stderr } = await box.superbrain(["consult", QUESTION, "--config", config, "--json", ...args]);
  const audit = auditSchema.safeParse(JSON.parse(stdout || "null"));
  if (!audit.success) throw new Error(`No audit record was printed:\n${stdout}\n${stderr}`);
  return audit.data;
}

/** By seat, each round's answer or error. Compared whole, it shows why a seat failed. */
export function outcomes(audit: Audit) {
  return Object.fromEntries(audit.seats.map(({ id, rounds }) => [id, rounds.map(({ text, error }) => error ?? text)]));
}

export function forEachSeat<T>(seats: readonly string[], expected: T): Record<string, T> {
  return Object.fromEntries(seats.map((seat) => [seat, expected]));
}
