/** What a value looks like, apart from where it stands. A generated password seldom fits any of these shapes whole. */
import { toSnakeCase } from "./secret-names.js";

const VARIABLE = String.raw`(?:[A-Z_][A-Z\d_]+|[A-Za-z_][a-z_]*(?:[A-Z][a-z]{2,})*\d?|\d)`;
const WHOLE_TEMPLATE = new RegExp(
  String.raw`^(?:(?:\$\$?(?:env:)?|[:*])${VARIABLE}|([%@+])[\w.]+\1|<[\w .,:/|-]+>|\[[\w ,-]*\]|\{[\w.!:]*\}|%[sdrv]|![A-Za-z]+ .*)$`,
);
const HOLDS_TEMPLATE =
  /[$#%]\{(?:[\w.]+(?:\}|:[-?=\w]|[[(][\w"')])|$)|\$\((?:[a-z./-]{2,}(?:\s|$)|[\w.]+\))|\{\{(?:\s|$|[\w.-]+\}\})|\{[a-z_.]{3,}\}|%\(\w+\)s|^%s\W|\W%s$|^<%|^\$[A-Z_]{3,}\b|\[masked:/;
const BLANKED = /\.\.\.|…|\*\*\*|•••|^(?:\w{1,8}[-_]){0,3}x{3,}$/i;
const STAND_IN =
  /(?:^|[^a-z])(?:your|yours|placeholder|redacted|example|dummy|todo|tbd|here|insert|replace|change[-_ ]?(?:me|this|it))(?:$|[^a-z])|^your/i;
const ITS_OWN_NAME =
  /^(?:(?:my|the|new|current|db|api|access|auth)[-_ ]?)?(?:pass(?:word|wd)?|pwd?|secret|token|key)$/i;

export function isPlaceholder(value: string): boolean {
  return (
    WHOLE_TEMPLATE.test(value) ||
    HOLDS_TEMPLATE.test(value) ||
    BLANKED.test(value) ||
    (STAND_IN.test(value) && !/\d{3}/.test(value)) ||
    ITS_OWN_NAME.test(value)
  );
}

const LETTER_RUN = /[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g;
const UNPRONOUNCEABLE = /^..$|^[^aeiouy]*$|[^aeiouy]{5}|q[^ul]|j[^aeious]|[^aeiouy][xz][^aeiouy]/i;

/** Names and phrases are mostly words. Generated text is mostly not. */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, 200);
  const words = sample.match(LETTER_RUN)?.filter((run) => !UNPRONOUNCEABLE.test(run)) ?? [];
  const length = sample.replace(/[-_. /]/g, "").length;
  return length >= 8 && words.join("").length < length * 0.55;
}

const JUMBLED = /\d[a-z]|\d[A-Z](?![a-z]{2})|[a-z][A-Z][a-z]?[A-Z\d]|[A-Z]{2}[a-z]{1,2}(?![a-z])/;

/** Short names such as `cfg.db.pw` and `/tmp/ssh` are no words either, but they keep to one case. */
export function isJumbled(name: string): boolean {
  return JUMBLED.test(name) && looksRandom(name) && !mentionsSecret(name);
}

export function isLocation(value: string): boolean {
  if (/^(?:[a-z][\w+]{1,20}:\/\/|arn:)/.test(value)) return true;
  const isPath = /^(?:\.{0,2}|~|[A-Z]:)[\\/][\w.@ \\/-]*$/.test(value) && !isJumbled(value);
  return isPath || /\.(?:pem|key|json|txt|p12|crt|env|ya?ml)$/.test(value);
}

const KEYWORD_OR_TYPE =
  /^(?:string|str|text|varchar|bytes|number|int|bool(?:ean)?|any|unknown|object|null|nil|none|undefined|true|false|yes|required|optional|hashed|hash|encrypted|hidden|unset|missing|empty|await|new|self|this|value|input|write|read|inherit|include|function|lambda|not|n\/a)$/i;
const SIZED_TYPE = /^(?:u?int|float|sha|base|utf|aes|ed|x|argon|pbkdf|md)-?\d+(?:id|[a-z]*(?:array|key))?$/i;
const CONSTANT = /^(?:[A-Z]+(?:_[A-Z]+\d?)+|0x[\dA-Fa-f]{1,8}[,;]?|[~^]?\d{1,3}(?:\.\d{1,3}){2,})$/;
const PROSE = /\b(?:the|is|are|an?|be|to|of|or|not|no|must|for|in|de|password|secret|key|token)\b|^[A-Z]|[.:!?]$/;

/** A type, a constant, a version, or a label such as "Enter your password". */
export function isVocabulary(value: string): boolean {
  if (KEYWORD_OR_TYPE.test(value) || SIZED_TYPE.test(value) || CONSTANT.test(value)) return true;
  if (!/^[ -~]*[A-Za-z\d]/.test(value)) return true;
  const isPassphrase = /^[\w !-]+$/.test(value) && !PROSE.test(value);
  const [firstWord = ""] = value.split(" ", 1);
  const hasGeneratedWord = /[a-z]\d+[a-z]/i.test(firstWord) || isJumbled(firstWord);
  return value.includes(" ") && !isPassphrase && !hasGeneratedWord;
}

const REFERENCE = /^[-+*&!@$([{]{0,3}([A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[#A-Za-z_$][\w$]*)*)[!?]?/;
const CALL_OR_INDEX = /^(?:\(.*\)|\[.*\]|<.*>|[([{].*[,([{]|[([{])[!,;:)}]*(?:\s|$)/;
const AFTER_OPERAND = /^[,;)\]}]+(?:\s|$|\.[a-z]{3})|^ (?:[-+*/%|&?=<>]+|if|or|and|as) |^ [)}]/;
const GROUP_OR_NUMBER = /^(?:[([{]+[\])}]*[,;]?(?:\s|$)|[([{]\S*\s+[^\s#]|-?\d[\d._]{0,4}[a-z]{0,5}[,;)]*(?:\s|$))/;

/** Whether the rest of a line starts with code that is more than a lone word: `a.b`, `read()`, or `name,`. */
export function startsWithExpression(line: string): boolean {
  if (GROUP_OR_NUMBER.test(line)) return true;
  const [written, reference] = REFERENCE.exec(line) ?? [];
  if (written === undefined || reference === undefined) return false;
  if (isJumbled(reference)) return false;
  const rest = line.slice(written.length);
  const isMember = /[.:>]/.test(reference) && /^(?:\s|$|[^\w\s]{1,2}[a-z_]{3})/.test(rest);
  return isMember || CALL_OR_INDEX.test(rest) || AFTER_OPERAND.test(rest);
}

/** A variable that holds a secret usually says so: `hashedPassword`, `db_pw`, `token2`. But `Password123` is a value. */
export function mentionsSecret(word: string): boolean {
  return (
    /(?:^|_)(?:pass|pwd?(?![a-z\d])|key)|password|secret|token/.test(toSnakeCase(word)) && !/\d\d$|w0rd/.test(word)
  );
}
