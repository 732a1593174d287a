import { computeHash } from "../base/hash.js";
import { clip, oneLine } from "../base/text.js";
import type { Reading } from "../runs/call-recorder.js";
import type { FindingReport } from "../runs/findings/schema.js";
import { seatError } from "../seats/seat-error.js";
import type { Locator } from "./locate.js";
import { EXAMPLE_TITLE } from "./prompts.js";
import { openItem, readSeverity } from "./reply-fields.js";
import { extractLists } from "./reply-lists.js";

/** Every finding is compared with every other and shown to every seat. */
const MAX_FINDINGS = 100;
const TITLE_CHARS = 400;
const TEXT_CHARS = 4000;

function readReport(item: unknown, locate: Locator): FindingReport | undefined {
  const field = openItem(typeof item === "string" ? { title: item } : item);
  const why = field("why", "description", "details", "detail", "explanation", "reason", "impact", "body");
  const title = field("title", "summary", "issue", "problem", "message", "finding") ?? why;
  if (!title || title === EXAMPLE_TITLE) return undefined;
  const fix = field("fix", "suggestion", "suggestedfix", "recommendation", "remedy");
  const [, path, lineInPath] =
    /^(.*?)(?:(?::|#L)(\d+)[-:L\d]*)?$/s.exec(field("path", "file", "filename", "filepath", "location") ?? "") ?? [];
  const line = /\d+/.exec(field("line", "lines", "linenumber", "startline") ?? "")?.[0] ?? lineInPath;
  const quote = field("quote", "code", "snippet");
  const { code, ...place } = locate({
    path: path || undefined,
    line: Number(line) || undefined,
    quote: quote && clip(quote, TEXT_CHARS),
  });
  // By the whole line, since each review quotes a different piece of it.
  const identity = `${place.path}\0${(code ?? place.quote ?? title).replace(/\s+/g, "")}`;
  return {
    title: clip(oneLine(title), TITLE_CHARS),
    why: why && clip(why, TEXT_CHARS),
    fix: fix && clip(fix, TEXT_CHARS),
    severity: readSeverity(field("severity", "priority", "level")),
    ...place,
    fingerprint: computeHash(identity).slice(0, 16),
  };
}

/** A reply without a whole list is a failed call, never "no findings". */
export function readFindings(reply: string, locate: Locator): Reading {
  const { items = [], isIncomplete = true } = extractLists(reply, "findings") ?? {};
  const read = items.slice(0, MAX_FINDINGS).map((item) => readReport(item, locate));
  // The item at a cut may be half a title. One that got as far as its reason says enough.
  if (isIncomplete && !read.at(-1)?.why) read.pop();
  const reports = read.flatMap((report) => report ?? []);
  const hint = "Resume the run to ask again. Show the run in full to read the reply.";
  if (reports.length === 0 && (isIncomplete || items.length > 0)) {
    return { error: seatError("unparseable", "The reply has no readable list of findings.", hint) };
  }
  // A model that corrects its own list repeats most of it.
  const findings = [
    ...new Map(reports.map((report) => [`${report.fingerprint} ${report.line} ${report.title}`, report])).values(),
  ];
  if (isIncomplete) {
    const message = "Its list of findings is cut off or damaged. Those that could be read are kept.";
    return { findings, error: seatError("unparseable", message, hint) };
  }
  if (reports.length === items.length) return { findings };
  return {
    findings,
    warnings: ["Only part of its list of findings could be read. Show the run in full to read the reply."],
  };
}
