import { followedBy, lazyRegExp } from "../patterns.js";
import { findSpans, type Span } from "../spans.js";
import { endingWith, type SecretMatch } from "./finding.js";
import { isJumbled } from "./values.js";

const ARMOUR = /-{4,5} ?(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;

/** Between two lines of a key: a line break, perhaps escaped, and the marks of a diff, a comment or a string literal. */
const GAP = String.raw`(?:[\s"'\x60,.+#*>|-]|\\{1,4}[nrt"\n]){0,48}`;
const LINE_START = String.raw`(?:// |\d{1,6}(?:[:\t→]| \|)[ +-]{0,24})?`;
const HEADERS = String.raw`(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\"]{1,100}(?=[\n\\"])${GAP}){0,3}`;
const BASE64 = String.raw`(?<!\\)([A-Za-z\d/=](?:[A-Za-z\d+/=]|\\/){0,16000})`;

const nextLine = lazyRegExp(`${GAP}${LINE_START}${HEADERS}${BASE64}`, "y");
const previousLine = lazyRegExp(String.raw`(?<=${BASE64}((?:[\s"',+#*>|-]|\\{1,4}[nr"]){1,48}))`, "y");
const endsKey = followedBy(new RegExp(`${GAP}${LINE_START}(?:END |=[A-Za-z\\d+/]{4}|$(?![^]))`));

function isKeyData(line: string): boolean {
  return line.length >= 16 && !/^[A-Z]?(?:[a-z]{2,}[A-Z/]?){1,8}$/.test(line.slice(0, 40)) && !/^x+$/i.test(line);
}

function linesAfter(text: string, position: number): Span[] {
  const lines: Span[] = [];
  for (let end = position; ; ) {
    nextLine().lastIndex = end;
    const match = nextLine().exec(text);
    const line = match?.[1];
    if (!match || !line || line === "END" || line === "BEGIN") return lines;
    end += match[0].length;
    const isLastLine = (lines.length > 0 || line.length >= 8) && (line.includes("=") || endsKey(text, end));
    if (!isKeyData(line) && !isLastLine) return lines;
    lines.push({ start: end - line.length, end });
  }
}

/** For a key whose first lines are missing, as in a diff's hunk. */
function linesBefore(text: string, position: number, limit: number): Span[] {
  const lines: Span[] = [];
  for (let start = position; ; ) {
    previousLine().lastIndex = start;
    const [, line = "", gap = ""] = previousLine().exec(text) ?? [];
    start -= gap.length + line.length;
    const fits = lines.length === 0 ? line !== "" : line.length >= 40 && isKeyData(line);
    if (!fits || start < limit) return lines.length > 1 ? lines.reverse() : [];
    lines.push({ start, end: start + line.length });
  }
}

/** A whole PEM file in Base64, as kubeconfig files and Kubernetes secrets hold it. Certificates start the same way. */
export function findEncodedKeys(text: string): SecretMatch[] {
  return findSpans(text, /LS0tLS1CRUdJTi[A-Za-z\d+/]{26,}={0,2}/g)
    .filter(({ start }) => Buffer.from(text.slice(start, start + 56), "base64").includes("PRIVATE KEY"))
    .map((span) => ({ kind: "private-key", spans: [span] }));
}

/** After a hunk's header, git repeats the last line that starts with a letter, even if it is a line of a key. */
export function findRepeatedKeyLines(text: string): SecretMatch[] {
  if (!text.includes("@@ ")) return [];
  return Array.from(text.matchAll(/^@@ [^@\n]{1,80}@@ ([A-Za-z\d+/]{20,80}=*)(?=\r?$)/gm))
    .filter((match) => isJumbled(match[1] ?? ""))
    .map((match) => endingWith(match, match[1] ?? "", "private-key"));
}

/** PEM, OpenSSH and PGP keys, whole or cut off. Code that only names the armour lines holds no key. */
export function findPrivateKeys(text: string): SecretMatch[] {
  if (!text.includes("PRIVATE KEY")) return [];
  const keys: SecretMatch[] = [];
  let readUpTo = 0;
  let open: SecretMatch | undefined;
  for (const { 0: written, 1: edge, index: start } of text.matchAll(ARMOUR)) {
    const armour = { start, end: start + written.length };
    const lines = edge === "BEGIN" ? linesAfter(text, armour.end) : linesBefore(text, start, readUpTo);
    if (edge === "END" && open) open.spans = open.spans.concat(lines, armour);
    else if (lines.length > 0) keys.push({ kind: "private-key", spans: [armour, ...lines] });
    open = edge === "BEGIN" && lines.length > 0 ? keys.at(-1) : undefined;
    readUpTo = Math.max(armour.end, lines.at(-1)?.end ?? 0);
  }
  return keys;
}
