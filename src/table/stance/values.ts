/** What the value of a CONFIDENCE, CHANGED or RANKING line says. */

import { escapeRegExp } from "../../privacy/patterns.js";
import type { Peers, Stance } from "../../runs/call.js";

const LEVELS = [
  ["medium", /\b(?:medium|moderate|med|moyen(?:ne)?|mittel|m[eé]di[oa])\b|中|средн|보통/i],
  ["high", /\b(?:high|haute?|hoch|alt[oa])\b|élevé|高|высок|높/i],
  ["low", /\b(?:low|faible|niedrig|gering|ba(?:j|ix)[oa])\b|低|низк|낮/i],
] as const;

/** A level, or a number as the seat wrote it; whichever comes first. */
export function readConfidence(value: string): string | undefined {
  if (/low\W+medium\W+(?:or )?high|^not\b/i.test(value)) return undefined;
  const number = /(?:\d{1,3}(?:\.\d{1,3})?|\.\d{1,3})(?: ?%| ?\/ ?\d{1,3})?/.exec(value);
  const found = LEVELS.map(([level, pattern]): [string, number] => [level, value.search(pattern)]);
  if (number) found.push([number[0].replaceAll(" ", ""), number.index]);
  return found.filter(([, index]) => index >= 0).sort((a, b) => a[1] - b[1])[0]?.[0];
}

const HEDGES =
  /^(?:(?:i|i['’]d|i['’]m|am|say|very|fairly|quite|rather|pretty|reasonably|relatively|moderately|about|around|roughly|très|assez|sehr|eher|muy|muito)[ ,]|[~≈>≥([`*_"]|非常|比较|相当|[较很极偏约]){0,4}/i;
const LEVEL_WORD = /^(?:sure|certain|confident|uncertain|unsure|strong)\b/i;
const LEVEL_END =
  /^[^\s,.;:(（，。；—–]{1,12}(?: ?%| ?\/ ?\d+|\.\d+%?)?(?:$|\s?[,;:(（，。；—–!|]|\.(?!\d)| [-/] | (?:to|because|since|as|but|given|that|on|in|for|about|overall|confiden\w+|sure)\b)/i;

/** Whether the value opens with a level and means it as one: "fairly high, since…", but not "low scores are dropped". */
export function statesConfidence(value: string): boolean {
  const rest = value.replace(HEDGES, "");
  const word = /^[^\s,;:(（，。；]{1,12}/.exec(rest)?.[0] ?? "";
  const isLevel = LEVEL_WORD.test(word) || readConfidence(word) !== undefined;
  return isLevel && !/^[^高中低]+[高中低]|[高低][于於]/.test(word) && LEVEL_END.test(rest);
}

const UNCHANGED =
  /^[*_`"]*(?:(?:no|none|nope|not|false|unchanged|non|nein|não)\b|否|没|沒|未|不|无|無|いいえ|なし|нет|아니)/i;
const CHANGED =
  /^[*_`"]*(?:(?:yes|true|oui|ja|sim)\b|s[íì]|是的?|有|已改变|改变了|はい|да|예|네|(?=partly|partially|slightly|somewhat|部分))[*_`"\s,.:;，。：；、—–-]*(?:because\b|因为|因為)?/i;

export function readChange(value: string): Pick<Stance, "changed" | "change_reason"> {
  if (UNCHANGED.test(value)) return { changed: false };
  const yes = CHANGED.exec(value);
  if (!yes) return {};
  const reason = value.slice(yes[0].length).trim();
  return { changed: true, ...(reason && { change_reason: reason }) };
}

/** "no", or "yes, because…", but not "no longer retries". */
export function statesChange(value: string): boolean {
  return (
    readChange(value).changed !== undefined && /^[^\s,，。]{1,9}(?:$|\s?[,.:;(，。：；（—–-]| because\b)/.test(value)
  );
}

export function readRanking(value: string, peers: Peers): string[] {
  if (value === "") return [];
  // Remarks in brackets may name peers out of order.
  const order = value.replace(/[(（][^)）]{4,}[)）]/g, " ");
  const placed = peers.flatMap(({ label, seat }) => {
    const letter = /^Peer ([A-Z])$/.exec(label)?.[1];
    const inFull = order.search(new RegExp(`(?<![a-z])${escapeRegExp(label).replace(" ", "[ _-]?")}(?![a-z])`, "i"));
    const index = inFull < 0 && letter ? order.search(new RegExp(`\\b${letter}\\b(?! [a-z])`)) : inFull;
    return index < 0 ? [] : [{ seat, index }];
  });
  const seats = placed.sort((a, b) => a.index - b.index).map(({ seat }) => seat);
  return /[A-Z] ?[<＜]/.test(order) && !/[>＞]/.test(order) ? seats.reverse() : seats;
}
