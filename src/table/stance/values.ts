/** What the value of a CONFIDENCE, CHANGED or RANKING line says. */

import { ANY_PEER_LABEL } from "../../base/peer-labels.js";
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

const UNCHANGED =
  /^[*_`"]*(?:(?:no|none|nope|not|false|unchanged|non|nein|não)\b|否|没|沒|未|不|无|無|いいえ|なし|нет|아니)/i;
const CHANGED =
  /^[*_`"]*(?:(?:yes|true|oui|ja|sim)\b|s[íì]|是的?|有|已改变|改变了|はい|да|예|네|(?=partly|partially|slightly|somewhat|部分))[*_`"]*[\s,.:;，。：；、—–-]*(?:because\b|因为|因為)?/i;

export function readChange(value: string): Pick<Stance, "changed" | "change_reason"> {
  if (UNCHANGED.test(value)) return { changed: false };
  const yes = CHANGED.exec(value);
  if (!yes) return {};
  const reason = value.slice(yes[0].length).trim();
  return { changed: true, ...(reason && { change_reason: reason }) };
}

export function readRanking(value: string, peers: Peers): string[] {
  // Remarks in brackets may name peers out of order.
  const order = value.replace(/[(（][^)）]{4,}[)）]/g, " ");
  // A ranking is a strict order, so one with a tie is left out rather than made up.
  if (/\b[A-D][*_]* ?[=≈~＝]/.test(order)) return [];
  const placed = peers.flatMap(({ label, seat }) => {
    const letter = label.at(-1);
    const inFull = order.search(new RegExp(`(?<![a-z])${label.replace(" ", "[ _-]?")}(?![a-z])`, "i"));
    const index = inFull < 0 ? order.search(new RegExp(`\\b${letter}\\b(?! [a-z])`)) : inFull;
    return index < 0 ? [] : [{ seat, index }];
  });
  const seats = placed.sort((a, b) => a.index - b.index).map(({ seat }) => seat);
  return /[A-Z] ?[<＜]/.test(order) && !/[>＞]/.test(order) ? seats.reverse() : seats;
}

const CLAUSE_END = /[,;:(（，。；：—–]|\.(?!\d)| (?:-|because|since|given|as|that) /;
const PEER_LABEL = new RegExp(String.raw`\b${ANY_PEER_LABEL}\b|\b[A-D] ?> ?[A-D]\b`);

/** Whether only a stance would have this value: "fairly high, since…" or "no", but not "low scores are dropped". */
export function isPlainValue(label: string, value: string): boolean {
  const [clause = ""] = value.slice(0, 80).split(CLAUSE_END);
  const words = clause.trim().split(/ |(?<=[\u4e00-\u9fff]{4})/);
  if (label === "CONFIDENCE") return words.length < 5 && readConfidence(words.at(-1) ?? "") !== undefined;
  if (label === "CHANGED") return words.length === 1 && "changed" in readChange(clause);
  return label === "RANKING" && PEER_LABEL.test(value);
}
