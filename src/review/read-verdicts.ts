import { clip, listed } from "../base/text.js";
import type { Reading } from "../runs/call-recorder.js";
import type { FindingVerdict } from "../runs/findings/schema.js";
import { seatError } from "../seats/seat-error.js";
import { EXAMPLE_VERDICT } from "./prompts.js";
import { matchWord, openItem, readSeverity } from "./reply-fields.js";
import { extractLists } from "./reply-lists.js";

const REASON_CHARS = 2000;

/** The first word decides, so "cannot confirm" and "not valid" are not confirmations. */
const VERDICT_WORDS: [FindingVerdict["verdict"], RegExp][] = [
  [
    "unsure",
    /\b(?:unsure|uncertain|unclear|unknown|unconfirm|unverif|can(?:not|'t)|not (?:sure|confirm|certain))|不确定|无法|(?:未|不|未能|不能|待)确认|存疑/,
  ],
  [
    "reject",
    /\b(?:reject|refute|false|invalid|incorrect|wrong|disagree|fixed|not\b)|驳回|拒绝|误报|不成立|不同意|无效|已修复|否/,
  ],
  ["minor", /\b(?:minor|nit|trivial)|轻微|次要/],
  ["confirm", /\b(?:confirm|valid|agree|real|true|correct)|确认|成立|同意/],
];

/** The first id in a field that is one of `ids`. Models write "F3", "f3", "#3" and 3. */
function readId(text: string | undefined, ids: readonly string[]): string | undefined {
  const number = /\bF-?(\d+)\b|^#?(\d+)$/i.exec(text ?? "");
  const id = `F${Number(number?.[1] ?? number?.[2])}`;
  return ids.includes(id) ? id : undefined;
}

function readVerdict(item: unknown, ids: readonly string[]): FindingVerdict | undefined {
  const field = openItem(item);
  const id = readId(field("id", "finding", "findingid"), ids);
  const word = field("verdict", "status", "decision");
  if (!id || word === EXAMPLE_VERDICT) return undefined;
  const twin = readId(field("sameas", "duplicateof"), ids);
  const same_as = twin === id ? undefined : twin;
  const verdict = matchWord(word, VERDICT_WORDS) ?? (same_as ? "unsure" : undefined);
  const reason = field("reason", "why", "explanation", "rationale");
  return (
    verdict && {
      id,
      verdict,
      severity: readSeverity(field("severity")),
      reason: reason && clip(reason, REASON_CHARS),
      same_as,
    }
  );
}

/** `ids` are those of the findings that the seat was shown. */
export function readVerdicts(reply: string, ids: readonly string[]): Reading {
  const given = extractLists(reply, "verdicts")?.items.flatMap((item) => readVerdict(item, ids) ?? []) ?? [];
  const verdicts = new Map(given.map((verdict) => [verdict.id, verdict]));
  if (verdicts.size === 0) {
    const hint = "Resume the run to ask again. Show the run in full to read the reply.";
    return { error: seatError("unparseable", "The reply has no readable list of verdicts.", hint) };
  }
  const missing = ids.filter((id) => !verdicts.has(id));
  return {
    verdicts: [...verdicts.values()],
    warnings: missing.length > 0 ? [`It gave no verdict on ${listed(missing)}.`] : undefined,
  };
}
