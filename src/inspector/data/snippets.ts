import type { Host } from "../../base/host.js";
import { clip, oneLine } from "../../base/text.js";
import { type RunSummary, searchableText } from "../../history/index/summary.js";
import { runFolder } from "../../runs/paths.js";
import { readRun } from "../../runs/run-reader.js";
import { matchAnyWord, splitSearch } from "./search-words.js";

/** About what the list shows of a question, even in Chinese. */
const VISIBLE_CHARS = 32;
const LEAD_CHARS = 16;
const SNIPPET_CHARS = 140;
const MAX_CACHED_CHARS = 20_000_000;

function cutSnippet(text: string, pattern: RegExp): string | undefined {
  const at = text.search(pattern);
  if (at < 0) return undefined;
  const lineStart = text.lastIndexOf("\n", at) + 1;
  const isCut = at - lineStart > LEAD_CHARS;
  const lead = isCut
    ? `…${text.slice(at - LEAD_CHARS, at).replace(/^(?:\w*\s|[\udc00-\udfff])/, "")}`
    : text.slice(lineStart, at);
  const [rest = ""] = text.slice(at, at + 2 * SNIPPET_CHARS).split("\n");
  return clip(oneLine(lead + rest).replace(/\*\*|`/g, ""), SNIPPET_CHARS);
}

/** The passage of a run that matched a search, unless the list shows it already. */
export type SnippetFinder = (run: RunSummary, search: string) => string | undefined;

/** The index keeps no text, so it is read from the journals, and kept: the page asks again at every key and poll. */
export function createSnippetFinder(host: Host): SnippetFinder {
  const texts = new Map<string, string>();
  let cachedChars = 0;
  const readText = ({ id, status, duration_ms, has_verdict }: RunSummary): string => {
    const version = [id, status, duration_ms, has_verdict].join();
    const known = texts.get(version);
    if (known !== undefined) return known;
    if (cachedChars > MAX_CACHED_CHARS) {
      texts.clear();
      cachedChars = 0;
    }
    const text = searchableText(readRun(runFolder(host, id)).audit);
    texts.set(version, text);
    cachedChars += text.length;
    return text;
  };

  return (run, search) => {
    const visible = run.question.slice(0, VISIBLE_CHARS);
    const unseen = splitSearch(search).filter((word) => !matchAnyWord([word]).test(visible));
    if (unseen.length === 0) return undefined;
    const byId = run.id.includes(search.toLowerCase()) ? run.id : undefined;
    try {
      const text = readText(run);
      return cutSnippet(text, matchAnyWord([search])) ?? byId ?? cutSnippet(text, matchAnyWord(unseen));
    } catch {
      // It was pruned or damaged just now, and the next listing says so.
      return byId;
    }
  };
}
