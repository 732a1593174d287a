import { jsonrepair } from "jsonrepair";

export interface ReplyLists {
  items: unknown[];
  /** A list was cut off or could not be parsed, so items may be missing. */
  isIncomplete: boolean;
}

interface ParsedList extends ReplyLists {
  end: number;
}

/** Each try may scan the rest of the reply. */
const MAX_LISTS = 50;
/** Repair is recursive and slow on junk, and no honest list comes near this. */
const MAX_REPAIR_CHARS = 200_000;
const STRING_OR_BRACKET = /"(?:[^"\\]|\\.)*"|[[\]]/gs;
const CLOSING_FENCE = /\n[ \t]*```[ \t]*(?:\r?\n|$)/;
/** An array of objects that opens a line, or an empty array that is a whole reply or a whole block. */
const BARE_ARRAY =
  /(?<=(?:^|\n|```\w{0,8})[ \t]{0,8})\[(?=\s*\{)|(?<=(?:^|```(?:json)?)\s{0,8})\[(?=\s*\]\s*(?:$|```))/g;
/** A string value, up to the quote that the next key or the end of its object follows. */
const STRING_VALUE = /(?<="\w{1,30}"\s{0,3}:\s{0,3}").*?(?="\s*(?:,\s*"\w+"\s*:|\}\s*(?:,\s*\{|\]|$)))/g;

/** Quoted code often holds quotes that the model did not escape. */
function escapeInnerQuotes(json: string): string {
  return json.replace(STRING_VALUE, (value) => value.replace(/\\.|"/g, (token) => (token === '"' ? '\\"' : token)));
}

const REPAIRS = [
  (json: string): string => json,
  jsonrepair,
  (json: string): string => jsonrepair(escapeInnerQuotes(json)),
];

function parseArray(json: string): unknown[] | undefined {
  for (const prepare of REPAIRS) {
    try {
      const value: unknown = JSON.parse(prepare(json));
      if (Array.isArray(value)) return value;
    } catch {
      if (json.length > MAX_REPAIR_CHARS) break;
    }
  }
  return undefined;
}

function findBalancedEnd(text: string): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(STRING_OR_BRACKET)) {
    depth += token === "[" ? 1 : token === "]" ? -1 : 0;
    if (depth === 0) return index + 1;
  }
  return undefined;
}

/** `text` starts at the list's opening bracket. An unescaped quote upsets the count of brackets; the fence then decides. */
function parseList(text: string): ParsedList {
  const fence = CLOSING_FENCE.exec(text)?.index;
  const block = text.slice(0, fence);
  const lastBracket = /\][\s,}]*$/.exec(block.slice(-200)) ? block.lastIndexOf("]") + 1 : undefined;
  for (const end of [findBalancedEnd(text), lastBracket]) {
    const items = end === undefined ? undefined : parseArray(text.slice(0, end));
    if (items && end) return { items, end, isIncomplete: false };
  }
  return { items: parseArray(block) ?? [], end: block.length, isIncomplete: true };
}

function readLists(reply: string, opening: RegExp): ReplyLists | undefined {
  const lists: ParsedList[] = [];
  let readUpTo = 0;
  for (const match of reply.matchAll(opening)) {
    const start = match.index + match[0].length - 1;
    if (start < readUpTo) continue;
    if (lists.length === MAX_LISTS) return { items: lists.flatMap(({ items }) => items), isIncomplete: true };
    const list = parseList(reply.slice(start));
    readUpTo = start + list.end;
    lists.push(list);
  }
  if (lists.length === 0) return undefined;
  return { items: lists.flatMap(({ items }) => items), isIncomplete: lists.some(({ isIncomplete }) => isIncomplete) };
}

/**
 * The items of every JSON list under `key` in a reply, or else of its bare arrays. Undefined when it has neither.
 * All lists count, since a model may write one for each file, or quote an empty one after its own.
 */
export function extractLists(reply: string, key: string): ReplyLists | undefined {
  const keyed = new RegExp(String.raw`(?:["'“]${key}["'”]|(?<=[{,]\s{0,40})${key})\s*:\s*\[`, "gi");
  return readLists(reply, keyed) ?? readLists(reply, BARE_ARRAY);
}
