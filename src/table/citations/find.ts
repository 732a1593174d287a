import { lazyRegExp } from "../../privacy/patterns.js";
import type { SentFiles } from "./sent-files.js";

export interface Citation {
  written: string;
  path: string;
  first: number;
  last: number;
}

const MAX_PATH = 260;
const PATH_CHARACTER = /[\w./\\@~+-]/;
const MARKUP = '[`*"]{0,3}';
const RANGE = String.raw`(\d{1,9})(?:(?: ?[-–~至到] ?| to | through )L?(\d{1,9}))?(?!\w|\.\d)`;
const OF_PATH = String.raw` (?:of|in) (?:the file )?${MARKUP}([\w./\\@~+-]{0,${MAX_PATH}}[./]\w{1,30})`;

const SUFFIXED = /(?<=[^\s\d:]|\.[a-z]\w{0,3}\d)(?::L?|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?(?!\w|\.\d)/g;
/** Each has a hint that spares most texts the cost of compiling it. A form follows its path, or has it as a third group. */
const IN_WORDS = (
  [
    [/lines? \d/i, String.raw`\blines? ${RANGE}${OF_PATH}`],
    [
      /lines? \d/i,
      String.raw`(?<=\w)${MARKUP}(?:[,:]? | \(|,? (?:at|on|near|around) )lines? ${RANGE}(?! (?:of|in) ${MARKUP}[\w/-]{1,${MAX_PATH}}\.\w|-?\d| char| col)\)?`,
    ],
    [/\d ?行/, String.raw`(?<=\w)${MARKUP} ?(?:文件)?[中的の，（]{0,2} ?(?:第 ?|(?=\d{1,9}行目))${RANGE} ?行目?`],
    // After a full-width colon, a number before a Chinese word counts something.
    [/：\d/, String.raw`(?<=\w)：${RANGE}(?![-%]| ?(?![处處的])[\u4e00-\u9fff])`],
  ] as const
).map(([hint, source]) => ({ hint, form: lazyRegExp(source, "gi") }));

/** The first `limit` places that a text cites: "a.ts:12", "line 12 of a.ts", "a.ts, line 12", "a.ts 第12行". */
export function findCitations(text: string, sent: SentFiles, limit: number): Citation[] {
  const forms = [SUFFIXED, ...IN_WORDS.filter(({ hint }) => hint.test(text)).map(({ form }) => form())];
  const citations = new Map<string, Citation>();
  const seen = new Set<string>();
  for (const form of forms) {
    for (const { 0: matched, 1: first, 2: last = first, 3: ownPath, index } of text.matchAll(form)) {
      const token = ownPath ?? tokenBefore(text, index);
      if (token.startsWith("//") || seen.has(token + matched)) continue;
      if (seen.add(token + matched).size > limit) break;
      const sentPath = sent.pathEnding(ownPath ?? text.slice(Math.max(0, index - MAX_PATH), index)) ?? "";
      const path = sentPath.length > token.length ? sentPath : token.replace(/^[-+]|^_(?=.*[^_]\.)(?=.*\/)/, "");
      if (path !== sentPath && !/[./]\w|^(?:Makefile|Dockerfile)$/.test(path)) continue;
      const written = (ownPath ? matched : path + matched).replace(/[`*"]/g, "").replace(/^([^(]*)\)$/, "$1");
      citations.set(`${path}:${first}-${last}`, { written, path, first: Number(first), last: Number(last) });
    }
  }
  return [...citations.values()];
}

function tokenBefore(text: string, end: number): string {
  let start = end;
  while (end - start < MAX_PATH && PATH_CHARACTER.test(text.charAt(start - 1))) start--;
  return text.slice(start, end);
}
