import { type FencedBlock, fencedBlocks } from "../../privacy/markdown-code.js";
import { type Span, spanAt } from "../../privacy/spans.js";

export type StanceLabel = "POSITION" | "ANSWER" | "CONFIDENCE" | "CHANGED" | "RANKING";

/** The span is what goes when the line is removed. */
export interface StanceLine extends Span {
  label: StanceLabel;
  value: string;
  /** "FINAL ANSWER" (2) outranks "ANSWER" as it was asked for (1), which outranks a heading such as "Answer" (0). */
  rank: number;
  /** The label is in English capitals, as the prompt has it. */
  asAsked: boolean;
}

/** Seats that answer in another language often translate the labels too. */
const SPELLINGS: readonly (readonly [StanceLabel, string])[] = [
  ["POSITION", "position|立场|立場|posición|posição|posizione|позиция|입장"],
  ["ANSWER", "answer|答案|回答|答え|réponse|antwort|respuesta|resposta|risposta|ответ|답변|정답"],
  ["CONFIDENCE", "confidence|confidence level|置信度|信心|信心程度|把握|確信度|自信度|확신도|신뢰도"],
  ["CONFIDENCE", "confiance|konfidenz|confianza|confiança|уверенность"],
  [
    "CHANGED",
    "changed|是否改变|是否改變|是否更改|是否修改|是否改变立场|是否改变观点|是否改变答案|改变|変更|changé|geändert",
  ],
  ["RANKING", "ranking|排名|排序|順位|classement|rangfolge|рейтинг|순위"],
];
const LABELS = new Map(SPELLINGS.flatMap(([label, all]) => all.split("|").map((spelling) => [spelling, label])));

/** What stands before a line's first colon or dash, or the whole of a short line. */
const HEAD = /^(.{2,80}?)(?:[:：】]| [-–—=] |$)/;
const DECORATION = /^\s*(?:[-*+•]|\d+[.)]|#+)\s|[(（].*[)）]|[*_`【[\]]|^[\u2600-\u27bf\ud800-\udfff]+\ufe0f?/g;
const QUALIFIER = /^(?:my )?(final |revised |updated |最终|最終)?(?:overall |peer |我的)?/;
/** Within a line, only a label in capitals counts, and only after a sentence or another label. */
const INNER_LABEL = /(?<=[\s|;,.!。！，；])[*_]{0,2}(POSITION|ANSWER|CONFIDENCE|CHANGED|RANKING)[*_]{0,2}[:：]/g;
const PEER = /\bPeer [A-Z]\b/;
const PEER_HEADING = /^[\s#*_-]{0,12}Peer [A-Z][\s*_:：]{0,6}$/;
const ATTRIBUTION =
  /(?:^[\s#*_-]{0,12}|\b(?:from|quot\w+) )Peer [A-Z]\b|\bPeer [A-Z] ?(?:wrote|writes|said|says|ends|ended|answered|gave|写|说)/i;
const QUOTING_VERB = /(?:wrote|said|says|gave|['’]s|its|their):? $/;
const RANKED_PEER = /^\s{0,8}(?:\d[.)]|[-*]) [*_]{0,2}Peer [A-Z]\b/;

function opening(line: string): (Pick<StanceLine, "label" | "rank" | "asAsked"> & { length: number }) | undefined {
  const [written = "", head = ""] = HEAD.exec(line) ?? [];
  const name = head.replace(DECORATION, "").trim().toLowerCase();
  const [qualifier = "", final] = QUALIFIER.exec(name) ?? [];
  const label = LABELS.get(name.slice(qualifier.length));
  const isCode = head.trim() === name && /^[a-z]/.test(name) && /[;,{]$/.test(line.trimEnd());
  if (!label || isCode) return undefined;
  const asAsked = head.includes(label);
  return { label, rank: final ? 2 : Number(asAsked), asAsked, length: written.length };
}

function labelsIn(line: string, offset: number): StanceLine[] {
  const first = opening(line);
  const starts = first ? [{ ...first, at: 0 }] : [];
  for (const { 0: written, 1: name = "", index } of line.matchAll(INNER_LABEL)) {
    const label = LABELS.get(name.toLowerCase());
    if (!label || index < (first?.length ?? 0)) continue;
    const before = line.slice(Math.max(0, index - 200), index);
    const follows =
      (starts.length > 0 && !QUOTING_VERB.test(before)) ||
      (/[.!。！] ?$/.test(before) && !PEER.test(before) && !/["“`]/.test(before));
    if (follows) starts.push({ label, rank: 1, asAsked: true, length: written.length, at: index });
  }
  return starts.map(({ length, at, ...named }, nth) => {
    const end = starts[nth + 1]?.at ?? line.length;
    return { ...named, value: line.slice(at + length, end).trim(), start: offset + at, end: offset + end };
  });
}

function introducesQuotation(line: string): boolean {
  return (
    PEER_HEADING.test(line) ||
    (ATTRIBUTION.test(line) && /[:：][*_ ]{0,4}$/.test(line) && !/\b(?:I|my)\b|我/i.test(line))
  );
}

/** The labelled lines that are the author's own: not in code, in a block quote, or under "Peer A wrote:". */
export function labelledLines(text: string, code: readonly Span[] = fencedBlocks(text)): StanceLine[] {
  const found: StanceLine[] = [];
  let quoting = false;
  let awaitingValue: StanceLine | undefined;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+|(?:\r?\n){2}/g)) {
    if (line.trim() === "") {
      quoting = false;
      continue;
    }
    const isOwn = !spanAt(code, index) && !/^\s*>/.test(line);
    const labels = isOwn ? labelsIn(line, index) : [];
    const last = labels.at(-1);
    if (last) {
      if (!quoting) for (const label of labels) found.push(label);
      awaitingValue = /^[*_`]*$/.test(last.value) ? last : undefined;
    } else {
      awaitingValue = isOwn && awaitingValue ? continued(awaitingValue, line, index) : undefined;
      quoting = isOwn && line.length < 200 && PEER.test(line) && introducesQuotation(line);
    }
  }
  return found;
}

/** Gives a label that stands alone the next line as its value. Returns the label if more may follow, as in a ranked list. */
function continued(label: StanceLine, line: string, offset: number): StanceLine | undefined {
  const ranked = label.label === "RANKING" ? RANKED_PEER.exec(line)?.[0] : undefined;
  if (line.startsWith("#") || (!ranked && label.value.endsWith(">"))) return undefined;
  label.value = ranked ? `${label.value.slice(0, 200)} ${ranked} >` : line.trim();
  label.end = offset + line.length;
  return ranked ? label : undefined;
}

/** Whether a code block is nothing but a stance, which some seats wrap in a fence. */
export function isFencedStance({ body }: FencedBlock): boolean {
  const lines = body.split("\n").filter((line) => line.trim() !== "");
  return lines.length > 1 && lines.every((line) => opening(line.trimEnd())?.rank);
}
