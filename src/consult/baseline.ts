import { resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import { computeHash } from "../base/hash.js";
import { expandHome } from "../base/home.js";
import type { Environment, Host } from "../base/host.js";
import { decodeText, readBytes, type TextSource } from "../config/text-file.js";
import type { Attachment } from "../material/material.js";
import type { JournalEntry } from "../runs/journal.js";
import type { StoredRun } from "../runs/run-reader.js";
import type { Baseline } from "../table/plan.js";

const MAX_BASELINE_BYTES = 1_000_000;
/** A shorter baseline, such as "SQLite", turns up in a request innocently. */
const MIN_TELLING_CHARS = 20;
const WHY = "Take it out: a seat that has read your view no longer answers independently.";

export function sealBaseline(
  given: { path: string } | { text: string },
  host: Host,
): { baseline: Baseline; seal: { sha256: string; sealed_at: string } } {
  const path = "path" in given ? resolve(host.cwd, expandHome(given.path, host)) : undefined;
  const source: TextSource = {
    name: path ?? "baseline",
    role: "baseline",
    code: "bad_request",
    maxBytes: MAX_BASELINE_BYTES,
  };
  const bytes = "text" in given ? Buffer.from(given.text) : readBytes(source);
  const text = decodeText(bytes, source);
  if (!text.trim())
    throw new UsageError("bad_request", `${source.name}: the baseline is empty.`, "Write your own view in it first.");
  const seal = { sha256: computeHash(bytes), sealed_at: new Date().toISOString() };
  return { baseline: { text, path }, seal };
}

/** Without what a diff, a quotation or another line width would change. */
function normalizeWording(text: string): string {
  return text.replace(/[\s+>#*/-]+/g, "");
}

function quotes(text: string, baseline: string | undefined): boolean {
  const view = normalizeWording(baseline ?? "");
  return view.length >= MIN_TELLING_CHARS && normalizeWording(text).includes(view);
}

export function refuseQuotedBaseline(requestText: string, baseline: Baseline): void {
  if (quotes(requestText, baseline.text))
    throw new UsageError("bad_request", "The request or its material contains the baseline's text.", WHY);
}

/** The text of a run's baseline, which is stored only once the run has ended in good order. */
export function openedBaseline(entries: readonly JournalEntry[]): string | undefined {
  return entries.findLast((entry) => entry.type === "baseline_opened")?.text;
}

/** For a follow-up, whose new material may cover the baseline of a run before it. */
export function refuseEarlierBaseline(attachments: readonly Attachment[], { header, entries }: StoredRun): void {
  const text = openedBaseline(entries);
  const copy = attachments.find(
    (attachment) => attachment.sha256 === header.baseline?.sha256 || quotes(attachment.text, text),
  );
  if (copy) throw new UsageError("bad_material", `${copy.path} holds the baseline of run ${header.id}.`, WHY);
}

/** A host may have left the baseline, or its path, in a variable that seats would inherit. After a kill, only its hash is known. */
export function withoutBaseline(
  env: Environment,
  sha256: string | undefined,
  baseline: Baseline | undefined,
): Environment {
  if (sha256 === undefined) return env;
  const reveals = (value: string): boolean =>
    [value, `${value}\n`].some((text) => computeHash(text) === sha256) ||
    quotes(value, baseline?.text) ||
    (baseline?.path !== undefined && value.includes(baseline.path));
  return Object.fromEntries(
    Object.entries(env).filter(([name, value = ""]) => !/baseline/i.test(name) && !reveals(value)),
  );
}
