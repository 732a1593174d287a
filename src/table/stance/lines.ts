import { ANY_PEER_LABEL } from "../../base/peer-labels.js";
import { fencedBlocks, inlineCode } from "../../privacy/markdown-code.js";
import { type Span, spanAt } from "../../privacy/spans.js";
import { isPlainValue } from "./values.js";
import { findWrappedEnd } from "./wrapping.js";

export type StanceLabel = "POINT" | "POSITION" | "ANSWER" | "CONFIDENCE" | "CHANGED" | "RANKING";

/** The span is what goes when the line is removed. */
export interface StanceLine extends Span {
  label: StanceLabel;
  value: string;
  /** The label is in English capitals and has its colon, as in the prompt. */
  asAsked: boolean;
  /** It is an item of a list that stands under one label. */
  isListed?: boolean;
}

/** Seats that answer in another language often translate the labels too. */
const SPELLINGS: readonly (readonly [StanceLabel, string])[] = [
  ["POINT", "point|points|要点|要點|论点|論点|观点"],
  ["POSITION", "position|立场|立場|posición|posição|posizione|позиция|입장"],
  ["ANSWER", "answer|答案|回答|答え|réponse|antwort|respuesta|resposta|risposta|ответ|답변|정답"],
  ["CONFIDENCE", "confidence|confidence level|置信度|信心|信心程度|把握|確信度|自信度|확신도|신뢰도"],
  ["CONFIDENCE", "confiance|konfidenz|confianza|confiança|уверенность"],
  ["CHANGED", "changed|是否改变|是否改變|是否更改|是否修改|是否改变立场|是否改变观点|改变|変更|changé|geändert"],
  ["RANKING", "ranking|排名|排序|順位|classement|rangfolge|рейтинг|순위"],
];
const LABELS = new Map(SPELLINGS.flatMap(([label, all]) => all.split("|").map((spelling) => [spelling, label])));

/** What stands before a line's first colon or dash, or the whole of a short line. */
const HEAD = /^(.{2,60}?)([:：】]| [-–—=] |$)/;
const DECORATION = /^\s*(?:[-*+•]|\d+[.)]|#+)\s|[(（].*[)）]|[*_`【[\]]|^[\u2600-\u27bf\ud800-\udfff]+\ufe0f?/g;
const QUALIFIER = /^(?:my )?(?:final |revised |updated |overall |peer |最终|最終|我的)?/;
const INNER_LABEL = /(?<=[\s|;,.!。！，；])[*_]{0,2}(POINT|POSITION|ANSWER|CONFIDENCE|CHANGED|RANKING)[*_]{0,2}[:：]/g;
const POINT_NUMBER = /(?<=^point|[点點]) ?#?\d$/;
const SENTENCE_LABELS: readonly StanceLabel[] = ["POINT", "POSITION", "CHANGED"];
const LIST_ITEM = /^\s{0,8}(?:[-*+•]|\d[.)]) +/;
const RANKED_PEER = new RegExp(String.raw`^\s{0,8}(?:\d[.)]|[-*]) [*_]{0,2}${ANY_PEER_LABEL}\b`);
const INTRODUCES_QUOTATION = new RegExp(String.raw`^\W*${ANY_PEER_LABEL}\b.{0,40}[:：][*_\s]*$`);
const GAP = /^[\s`*_-]*$/;

/** Emphasis that opens before a label closes after its colon, or at the end of the line. Any other is the value's. */
function closeEmphasis(head: string, rest: string): string {
  const mark = /^[^*_`]*([*_`]+)[^*_`]+$/.exec(head.replace(/^\s*\* /, ""))?.[1];
  const value = rest.trim();
  if (mark && rest.startsWith(mark)) return value.slice(mark.length).trim();
  return mark && value.endsWith(mark) ? value.slice(0, -mark.length).trim() : value;
}

function parseLine(line: string, start: number): StanceLine | undefined {
  const [opening = "", head = "", separator] = HEAD.exec(line) ?? [];
  const spelling = head.replace(DECORATION, "").trim().toLowerCase().replace(QUALIFIER, "");
  const label = LABELS.get(spelling.replace(POINT_NUMBER, ""));
  if (!label) return undefined;
  const asAsked = head.includes(label) && separator !== "";
  return { label, asAsked, value: closeEmphasis(head, line.slice(opening.length)), start, end: start + line.length };
}

/** Some seats run their closing lines together. A label that opens a line elsewhere is only mentioned in this one. */
function parseLabels(line: string, start: number, opensLine: ReadonlySet<string>): StanceLine[] {
  const cuts = [0];
  const code = inlineCode(line);
  const opening = parseLine(line, start);
  const isSentence = opening?.label === "POSITION" || opening?.label === "CHANGED";
  for (const { 1: label = "", index } of line.matchAll(INNER_LABEL)) {
    // A second confidence is still found, since peers must not see it.
    const isNextPoint = label === "POINT" && opening?.label === "POINT";
    const isMention = !isNextPoint && opensLine.has(label) && (isSentence || label !== "CONFIDENCE");
    if (isMention || spanAt(code, index)) continue;
    const followsSentence = /[.!。！] ?$/.test(line.slice(Math.max(0, index - 2), index));
    if (opening || cuts.length > 1 || followsSentence) cuts.push(index);
  }
  if (cuts.length === 1) return opening ? [opening] : [];
  return cuts.flatMap((cut, nth) => {
    const end = cuts[nth + 1];
    const part = end === undefined ? line.slice(cut) : line.slice(cut, end).replace(/[|;,](?= ?$)/, " ");
    return parseLine(part, start + cut) ?? [];
  });
}

/** The lines outside code and block quotes. A fence that only wraps the closing lines is not code. */
export function findOwnLines(text: string): { line: string; start: number }[] {
  const code = fencedBlocks(text).filter(({ body, end }) => {
    const lines = body.trim().split(/[\r\n]+/);
    return !(lines.length > 1 && lines.every((line) => parseLine(line, 0)?.asAsked) && GAP.test(text.slice(end)));
  });
  return Array.from(text.matchAll(/[^\r\n]+/g), ({ 0: line, index }) => ({ line, start: index })).filter(
    ({ line, start }) => !spanAt(code, start) && !/^\s*(?:>|$)/.test(line),
  );
}

/** Runs of labelled lines with no prose between them, less those that are quoted from a peer. */
function findBlocks(text: string): StanceLine[][] {
  const lines = findOwnLines(text);
  const opensLine = new Set(lines.map(({ line }) => parseLine(line, 0)).flatMap((it) => (it?.asAsked ? it.label : [])));
  const blocks: { lines: StanceLine[]; quoted: boolean }[] = [];
  let previous = "";
  let previousStart = 0;
  for (const { line, start } of lines) {
    const found = parseLabels(line, start, opensLine);
    const block = blocks.at(-1);
    const last = block?.lines.at(-1);
    const gap = last && start - last.end < 20 ? text.slice(last.end, start) : undefined;
    const joins = block && last && gap !== undefined && GAP.test(gap) && !(block.quoted && /\n\s*\n/.test(gap));
    const listsPoints = last?.label === "POINT" && (last.value === "" || last.isListed) && LIST_ITEM.test(line);
    const isWrapped =
      joins && SENTENCE_LABELS.includes(last.label) && findWrappedEnd(text, previousStart, last.end) > start;
    if (isWrapped && found.length === 0) {
      last.value += ` ${line.trim()}`;
      last.end = start + line.length;
    } else if (joins && found.length === 0 && listsPoints)
      block.lines.push({
        ...last,
        value: line.replace(LIST_ITEM, ""),
        isListed: true,
        start,
        end: start + line.length,
      });
    else if (joins && found.length === 0) continueValue(last, line, start);
    else if (joins) for (const entry of found) block.lines.push(entry);
    else if (found.length > 0) blocks.push({ lines: found, quoted: INTRODUCES_QUOTATION.test(previous) });
    previous = line;
    previousStart = start;
  }
  return blocks.filter((block) => !block.quoted || closesReply(block.lines, text)).map((block) => block.lines);
}

/** A label that stands alone has its value on the next line, or in a ranked list. */
function continueValue(labelled: StanceLine, line: string, start: number): void {
  const ranked = labelled.label === "RANKING" && /^$|>$/.test(labelled.value) && RANKED_PEER.exec(line)?.[0];
  if (!ranked && (labelled.value !== "" || line.startsWith("#") || GAP.test(line))) return;
  labelled.value = ranked ? `${labelled.value.slice(0, 200)} ${ranked} >` : line.trim();
  labelled.end = start + line.length;
}

function closesReply(block: readonly StanceLine[], text: string): boolean {
  return GAP.test(text.slice(block.at(-1)?.end));
}

/**
 * The lines that state the seat's stance, in order. A label that is not written as asked may be prose ("Ranking: use
 * BM25"), so it needs a value that only a stance would have, or a place among the closing lines.
 */
export function findStanceLines(text: string): StanceLine[] {
  const blocks = findBlocks(text);
  const all = blocks.flat();
  const stance = new Set(all.filter((line) => line.asAsked || isPlainValue(line.label, line.value)));
  for (const label of ["POSITION", "ANSWER", "CONFIDENCE"]) {
    const candidates = all.filter((line) => line.label === label);
    const line = candidates.at(-1);
    if (!line || candidates.some((candidate) => stance.has(candidate))) continue;
    const block = blocks.find((lines) => lines.includes(line)) ?? [];
    // The position comes first, so any other label before it is the end of the prose.
    const neighbours = label === "POSITION" ? block : block.slice(0, block.indexOf(line));
    const isListItem = /^\s*[-*+•] /.test(text.slice(line.start, line.end));
    const isExpected = label === "POSITION" && !isListItem && closesReply(block, text);
    if (isExpected || neighbours.some((neighbour) => stance.has(neighbour))) stance.add(line);
  }
  for (const block of blocks.filter((lines) => lines.some((line) => stance.has(line)))) {
    for (const line of block.filter(({ label }) => label === "POINT")) stance.add(line);
  }
  return all.filter((line) => stance.has(line));
}
