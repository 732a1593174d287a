import { lazyRegExp } from "../patterns.js";
import type { Span } from "../spans.js";
import type { Finding } from "./finding.js";
import { isLocation, isPlaceholder, looksRandom, snakeCase } from "./values.js";

const KEYWORD = /pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth|密码|密钥|口令|パスワード/gi;
const SUFFIX = String.raw`(?:[_-]?(?:\d{1,2}|base|data|value|prod|production|dev|live|staging))?`;
const TYPE = String.raw`(?:(?: ?: ?&?| )(?:string|str|SecretStr|Optional\[str\]|Final)(?= ?=))?`;
/** A line break, perhaps escaped, with a diff's mark and the next line's indentation. */
const BREAK = String.raw`(?:\r?\n|(?:\\r)?\\n)[-+]?[ \t]{0,40}`;
const YAML_BLOCK = `: [|>][-+]?(?<indent>${BREAK})`;
/** The name is one field and the value the next, as in a Kubernetes `env` list or in .NET's `<add key= value=>`. */
const VALUE_FIELD = String.raw`(?<=(?:name|key)[\\"']{0,4} ?[:=] ?[\\"']{0,4}[\w.:-]{3,60}[\\"']{0,4}),?(?:${BREAK}| )?[\\"']{0,4}value[\\"']{0,4} ?[:=] ?`;
const SECOND_ARGUMENT = String.raw`(?<=(?:env|get|set|put|define|property|variable|header)\( ?\\?["'][\w.-]{3,60}\\?["']), ?`;
const IN_SENTENCE = " is:? | ?(?:就?是|设置?为|改为|为|為|は)[:：]? ?";
const OPERATOR = String.raw`${YAML_BLOCK}|(?<field>${VALUE_FIELD})|${SECOND_ARGUMENT}|(?<verb>${IN_SENTENCE})|[ \t]{0,24}(?:={1,3}>?|:=?|：|\|\||\?\?)(?:\*\*(?= ))?[ \t]{0,24}|>(?=[^<\s]{1,200}</)|(?<=--[\w-]{3,30}) |(?<=ENV \w{3,60}) |(?<=PASSWORD) (?=')|(?<=setPassword)\(`;
/** Backslashes may precede a quote, since the text may be the inside of a JSON string. */
const QUOTE = String.raw`\\{0,3}["'\x60]`;
/** It takes escapes whole and never crosses the end of a JSON string, so masking leaves JSON valid. */
const QUOTED = String.raw`[bru]?(?<quote>${QUOTE})(?![,:\]} ])(?<quoted>(?:[^"\\\n]|\\[^nr\n]|"(?![,:\]}]|$)){1,2000}?)\k<quote>`;
const BARE = String.raw`(?<bare>[!#-&*+\--:=?-Z^_a-z|~][!#-%*+\--:=?-Z^_a-z|~]{2,2000}(?:&(?!\w{1,30}=|&)[!#-&*+\--:=?-Z^_a-z|~]{1,200})?)`;
const assigned = lazyRegExp(
  String.raw`${SUFFIX}(?<closed>${QUOTE}\]?|\*\*)?${TYPE}(?<operator>${OPERATOR})(?:${QUOTED}|${BARE})`,
  "imy",
);
const MAY_ASSIGN =
  /[\w-]{0,12}[\\"'`\]*]{0,5}(?:[ \t]{0,24}[=:：>|?,(就是设改为為は]|[\r\n]|(?<=\\)[rn]| is:? \S{0,60}\d| [^a-z]| [a-z]{1,30}[\d=A-Z]| str)/y;

const PASSWORD_NAME =
  /(?:password|passwd|passphrase|(?:db|mysql|smtp|mail|admin|user|root|redis|ftp)_?(?:pass|pwd)|^pwd|密码|口令|パスワード)$/;
const SECRET_NAME =
  /(?:secret|(?:api|access|secret|private|auth|signing|encryption|master|account|app|license|subscription|client)_?key|(?:api|access|auth|refresh|bearer|bot|session|private)_?token|密钥)$/;
const LOOSE_NAME = /(?:^|_)(?:token|pass|pwd|auth|credentials?)$/;
const HARMLESS_NAME =
  /(?:public|pub|publishable|page|next|continuation|cursor|progress|cache|idempotency|partition|primary|sort)_(?:key|token)$/;

const KEYWORDS_AND_TYPES =
  /^(?:string|str|text|varchar|bytes|number|int|bool(?:ean)?|any|unknown|object|null|nil|none|undefined|true|false|yes|required|optional|hashed|hash|encrypted|hidden|unset|missing|empty|await|new|self|this|value|input|write|read|inherit|include|function|lambda|not|n\/a)$/i;
const SIZED_TYPE = /^(?:[A-Za-z]+(?:8|16|32|64|128|256|512|25519)(?:[A-Z_][a-z]+)*|[Aa]rgon2\w*|PBKDF2|[Mm][Dd]5)$/;
const EXPRESSION = /^[*&!@$]{0,2}[A-Za-z_]\w*(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)+!?$/;
/** The name of a variable or of a type, which may stand in quotes. */
const VARIABLE_NAME = /^(?:[A-Z]+(?:_[A-Z]+\d?)+|_?[A-Za-z]+PrivateKey)$/;
const PROSE = /\b(?:the|is|are|an?|be|to|of|or|not|no|must|for|in|de|password|secret|key|token)\b|^[A-Z]|[.:!?]$/;

interface Assignment {
  /** As written, without a suffix such as `_prod`. */
  name: string;
  value: string;
  quoted: boolean;
  operator: string;
  /** The few characters before the name and after the value. */
  before: string;
  after: string;
}

/** Values given to names such as `password` and `API_KEY`, in code, configuration, commands and JSON. */
export function* findAssignments(text: string): Generator<Finding> {
  let readUpTo = 0;
  for (const { 0: keyword, index } of text.matchAll(KEYWORD)) {
    const nameEnd = index + keyword.length;
    MAY_ASSIGN.lastIndex = nameEnd;
    if (index < readUpTo || !MAY_ASSIGN.test(text)) continue;
    assigned().lastIndex = nameEnd;
    const match = assigned().exec(text);
    const { closed = "", operator = "", quote = "", quoted, bare, indent, field, verb } = match?.groups ?? {};
    // A bare value after a quoted name is one of JSON's numbers or constants, or a variable.
    const isYamlField = field?.endsWith("value: ") && !field.includes(",");
    if (!match || (bare && /["']/.test(closed) && !isYamlField)) continue;

    const matchEnd = nameEnd + match[0].length;
    const start = matchEnd - quote.length - (quoted ?? bare ?? "").length;
    const value = quoted ?? bare?.replace(/\.$/, "") ?? "";
    if (verb && !standsOutInProse(value)) continue;
    const nameStart = startOfName(text, index);
    const kind = kindOfSecret({
      name: text.slice(nameStart, nameEnd),
      value,
      quoted: quoted !== undefined,
      // Nothing but configuration is written in these two ways.
      operator: indent || field ? "=" : operator,
      before: text.slice(Math.max(0, nameStart - 60), nameStart),
      after: text.slice(matchEnd, matchEnd + 4),
    });
    // What was passed over may hold another assignment, but only its end is read again.
    readUpTo = kind ? matchEnd : matchEnd - 80;
    if (!kind) continue;
    const more = indent ? restOfBlock(text, matchEnd, indent) : [];
    readUpTo = more.at(-1)?.end ?? readUpTo;
    yield { kind, spans: [{ start, end: start + value.length }, ...more] };
  }
}

/** "The password is S3cretPw99", but not "is base64-encoded" or "is `user.pw2`". */
function standsOutInProse(value: string): boolean {
  if (SIZED_TYPE.test(value) || EXPRESSION.test(value) || /\s|\w\(/.test(value)) return false;
  return looksRandom(value) ? /\d/.test(value) : /^(?=.*\d)[^-/]{6,}$/.test(value);
}

/** The further lines of a long value in a YAML block. */
function restOfBlock(text: string, position: number, indent: string): Span[] {
  const lines: Span[] = [];
  const line = /[\w+/=-]+(?=$|[\r\n"]|\\[rn])/y;
  for (let end = position; text.startsWith(indent, end); end = line.lastIndex) {
    const start = end + indent.length;
    line.lastIndex = start;
    if (!line.test(text)) break;
    lines.push({ start, end: line.lastIndex });
  }
  return lines;
}

function startOfName(text: string, keywordStart: number): number {
  let start = keywordStart;
  while (keywordStart - start < 60 && /[\w-]/.test(text.charAt(start - 1)) && text.charAt(start - 2) !== "\\") start--;
  return start;
}

function kindOfSecret(assignment: Assignment): string | undefined {
  const { value, quoted } = assignment;
  const name = snakeCase(assignment.name);
  const shouted = /^-?[A-Z\d_]+$/.test(assignment.name);
  const isPassword = PASSWORD_NAME.test(name) || (shouted && /_(?:pass|pwd)$/.test(name));
  const isSecret = SECRET_NAME.test(name) || (shouted && /(?:^|_)token$/.test(name) && /\d/.test(value));
  const isLoose = LOOSE_NAME.test(name) || (shouted && name.endsWith("_key"));
  if (!(isPassword || isSecret || isLoose) || HARMLESS_NAME.test(name)) return undefined;
  if (isPlaceholder(value) || isLocation(value) || KEYWORDS_AND_TYPES.test(value) || VARIABLE_NAME.test(value))
    return undefined;
  if (name.includes(snakeCase(value)) || !/^[ -~]*[A-Za-z\d]/.test(value)) return undefined;
  if (!(quoted ? isQuotedSecret(value) : isLiteral(assignment, shouted))) return undefined;
  if (isPassword) return value.length >= 4 ? "password" : undefined;
  const convincing = isSecret
    ? value.length >= 8 || /^(?=.*\d)\S{6}/.test(value)
    : looksRandom(value) && !value.includes(" ");
  return convincing ? "secret" : undefined;
}

/** A quoted phrase is usually a label or a message: "Enter your password". */
function isQuotedSecret(value: string): boolean {
  return (
    !value.includes(" ") || /^\S*[a-z]\d[a-z]\S* \S+$/i.test(value) || (/^[\w !-]+$/.test(value) && !PROSE.test(value))
  );
}

/** Whether a value without quotes is the secret itself, and not code that reads one. */
function isLiteral({ name, value, operator, before, after }: Assignment, shouted: boolean): boolean {
  if (/^(?:[([{]|<(?!\/))/.test(after) || /==|\|\||\?\?|=>|[(,]/.test(operator) || SIZED_TYPE.test(value)) return false;
  if (EXPRESSION.test(value) && !(looksRandom(value) && !/Key$/.test(value))) return false;
  if (looksRandom(value) && /\d/.test(value)) return true;

  const inArguments = /^ ?[,)}]/.test(after) || (after.startsWith(";") && operator !== "=");
  const isWord = /^[*&]?[A-Za-z_][A-Za-z_-]*\d?[!?]?$/.test(value);
  if (operator === ">" || (operator === "=" && (/[?&;]$/.test(before) || (shouted && !inArguments)))) return true;
  if (inArguments && /^\w+$/.test(value)) return false;
  if (/^[\d.-]+[a-z]{0,5}$/.test(value.replace(/-\w+$/, ""))) return /^\d{6,}$/.test(value);
  if (!isWord || (/\d/.test(value) && !/pass|pw|secret|token|key/i.test(value))) return /[\d!@#$%^]/.test(value);

  // A plain word counts only in configuration: `password=swordfish`, or a whole line of YAML.
  const wholeLine = /(?:^|\n|\\n)[-+]?[ \t]*(?:[a-z.]+\.)?$/.test(before) && /^(?:$|\r|\n|\\n| #|"[,}])/.test(after);
  const isConfiguration = operator === "=" || (wholeLine && /^: +$/.test(operator) && !/^[A-Z][a-z]/.test(name));
  return isConfiguration && /^[a-z-]{6,}$/.test(value) && (shouted || !/pass|secret|token|key/.test(value));
}
