import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { decodeText, readBytes, type Source } from "../config/text-file.js";
import { UsageError } from "../contracts/errors.js";
import { expandHome } from "../contracts/home.js";
import type { Environment, Host } from "../contracts/host.js";
import { oneLine } from "../contracts/text.js";

/** The caller's own view, which no seat may get. */
export interface Baseline {
  text: string;
  path?: string | undefined;
}

const MAX_BASELINE_BYTES = 1_000_000;
/** A shorter baseline, such as "SQLite", turns up in a request innocently. */
const MIN_TELLING_CHARS = 24;

export function sealBaseline(
  given: { path: string } | { text: string },
  host: Host,
): { baseline: Baseline; seal: { sha256: string; sealed_at: string } } {
  const path = "path" in given ? resolve(host.cwd, expandHome(given.path, host)) : undefined;
  const source: Source = {
    name: path ?? "baseline",
    role: "baseline",
    code: "bad_request",
    maxBytes: MAX_BASELINE_BYTES,
  };
  const bytes = "text" in given ? Buffer.from(given.text) : readBytes(source);
  const text = decodeText(bytes, source);
  if (!text.trim())
    throw new UsageError("bad_request", `${source.name}: the baseline is empty.`, "Write your own view in it first.");
  const seal = { sha256: createHash("sha256").update(bytes).digest("hex"), sealed_at: new Date().toISOString() };
  return { baseline: { text, path }, seal };
}

function quotes(text: string, baseline: Baseline): boolean {
  const view = oneLine(baseline.text);
  return view.length >= MIN_TELLING_CHARS && oneLine(text).includes(view);
}

export function refuseQuotedBaseline(requestText: string, baseline: Baseline): void {
  if (!quotes(requestText, baseline)) return;
  throw new UsageError(
    "bad_request",
    "The request or its material contains the baseline's text.",
    "Take it out: a seat that has read your view no longer answers independently.",
  );
}

/** A host may have left the baseline, or its path, in a variable that seats would inherit. */
export function withoutBaseline(env: Environment, baseline: Baseline | undefined): Environment {
  if (!baseline) return env;
  const reveals = (value: string): boolean =>
    quotes(value, baseline) || (baseline.path !== undefined && value.includes(baseline.path));
  return Object.fromEntries(
    Object.entries(env).filter(([name, value = ""]) => !/baseline/i.test(name) && !reveals(value)),
  );
}
