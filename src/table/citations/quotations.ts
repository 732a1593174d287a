import { ANY_PEER_LABEL } from "../../base/peer-labels.js";
import { fencedBlocks, inlineCode } from "../../privacy/markdown-code.js";
import { anyOf, containing, words } from "../../privacy/patterns.js";
import { spanAt } from "../../privacy/spans.js";

/** Code that an answer presents as standing in the material. */
export interface Quotation {
  lines: string[];
  /** The file to which the answer ascribes it, if it names one. */
  path: string | undefined;
}

const FILE = /(?<![\w./-])[\w./-]{1,200}\.[a-z]\w{0,5}(?![\w(])/g;
const LOCATION = String.raw`(?:\.[a-z]\w{0,5}(?::\d{1,7}(?:[-–]\d{1,7})?)?|\blines? \d{1,7}(?:[-–]\d{1,7})?)[\x60*)]{0,3}`;
const THE_CODE = String.raw`\b(?:the|your|this) (?:(?:current|existing|original|attached) )?(?:code|file|diff|function|source|line|implementation|material)`;
const SAYS =
  "(?: (?:currently|already|now|literally))? (?:reads|says|has|contains|shows|states)(?: this| the following)?(?: code| lines?)?";

const quotesBlock = containing(
  anyOf(
    `(?:${LOCATION}|${THE_CODE})(?:${SAYS}| is| does(?: this)?|,? (?:you|we) have|,? I see)[ *]{0,3}:?$`,
    String.raw`\b(?:quot(?:e|ed|ing)|excerpt|verbatim|(?:offending|problematic|relevant|current|existing) (?:code|lines?))\b[^.]{0,80}:[ *]{0,3}$`,
    String.raw`(?:^[\s*#-]{0,6}|\b(?:from|in|at|see) )[\x60*]{0,3}[\w./-]{1,200}:\d{1,7}(?:[-–]\d{1,7})?[\x60*]{0,3}:[ *]{0,3}$`,
    String.raw`\bfrom [\x60*]{0,3}[\w./-]{1,200}${LOCATION}:$`,
    "(?:原文|原代码|现有代码|当前代码|写道|写着|写的是|的代码)(?:如下|是|为)?[:：]$",
  ),
);
const quotesInline = containing(`(?:${LOCATION}${SAYS}:? |${THE_CODE} (?:reads|says):? |(?:写着|写的是)[:： ]?)$`);
const proposes = containing(
  anyOf(
    words(
      "should|could|would|might|must|replace[sd]?|chang(?:e|ed|ing)|instead|fix(?:ed)?|add(?:ing)?|try|e\\.g|example|like|suggest\\w{0,4}",
      "propos\\w{1,3}|rewrit\\w{1,3}|refactor\\w{0,3}|update[sd]?|after|new|becomes?|better|corrected|consider|if|so that|make|use",
      `roughly|simplified|effectively|essentially|pseudo-?code|${ANY_PEER_LABEL}`,
    ),
    "建议|改为|改成|修改|修复|应该|可以|例如|添加",
  ),
);
const NOT_SOURCE = /^(?:diff|patch|console|shell|output|log|suggestion|mermaid)\b/i;

function findPath(leadIn: string): string | undefined {
  return leadIn.match(FILE)?.at(-1);
}

function withoutCode(leadIn: string): string {
  return leadIn.replace(/`[^`]*`/g, "").replace(FILE, "");
}

/** Only a clear ascription makes a quotation, since a false alarm casts doubt on a sound answer. */
export function* findQuotations(text: string): Generator<Quotation> {
  const blocks = fencedBlocks(text);
  let proseStart = 0;
  for (const { start, end, info, body } of blocks) {
    const prose = text
      .slice(Math.max(proseStart, start - 400), start)
      .trimEnd()
      .split(/\n+/);
    proseStart = end;
    const leadIn = prose.at(-1) ?? "";
    // "In a.ts:3:" alone says little, so the line above it counts too: it may be the heading "Fix".
    const context = withoutCode(leadIn).length < 12 ? prose.slice(-2).join(" ") : (leadIn.split(/\. |。/).at(-1) ?? "");
    if (NOT_SOURCE.test(info) || !quotesBlock(leadIn) || proposes(withoutCode(context))) continue;
    yield { lines: body.split("\n"), path: findPath(leadIn) };
  }
  for (const { start, end } of inlineCode(text)) {
    const code = text.slice(start + 1, end - 1);
    if (!/[ (=]/.test(code) || code.endsWith("()") || !/[sd着是:：] ?$/.test(text.slice(Math.max(0, start - 2), start)))
      continue;
    const leadIn =
      text
        .slice(Math.max(0, start - 160), start)
        .split(/\n|\. |。/)
        .at(-1) ?? "";
    if (spanAt(blocks, start) || !quotesInline(leadIn) || proposes(withoutCode(leadIn))) continue;
    yield { lines: [code], path: findPath(leadIn) };
  }
}

/** Spacing, quote marks and separators vary in an honest quotation, as do a diff's marks. */
export function comparable(code: string): string {
  return code.replace(/^[-+]+/gm, "").replace(/[\s"'`;,]+/g, "");
}

/** The parts of a quoted line that must be in the material: not its number, a comment, or what an ellipsis omits. */
export function quotedParts(line: string): string[] {
  return line
    .replace(/^[\s>]*(?:\d{1,7}(?: ?[:|→]|\s))?\s*/, "")
    .replace(/(?:^|\s)(?:\/\/|\/\*|#(?!\w)|-- |<-|←).*/, "")
    .split(/\.\.\.|…/)
    .map(comparable)
    .filter((part) => part.length >= 8);
}
