/** What joins a name to its value, and what that says about a value without quotes. */
import { lazyRegExp } from "../patterns.js";
import type { Span } from "../spans.js";
import { isUpperCase } from "./secret-names.js";
import type { Syntax } from "./syntax.js";

export interface SecretLink {
  /** As written, with its spaces. */
  operator: string;
  /** Where the value starts. */
  end: number;
  /** What a value without quotes is: the value itself, likely so, as likely to be code, or never a secret. */
  bare: "literal" | "likely" | "doubtful" | "none";
  /** What ends such a value. */
  terminator: RegExp;
  /** Nothing but indentation and the like stands before the name. */
  startsLine: boolean;
  inSentence?: boolean;
  /** The file's syntax, except that a comment in code is text. */
  syntax: Syntax;
}

const LINE_END = /\s#/;
/** A space, Chinese text, a closing tag, or the next field of a form or a connection string. */
const WORD_END = /[^!-~\u00a1-\u052f]|<\/[a-z]{3}|[&;][A-Za-z][a-z_]{2,30}=|; /;

/** What may stand before a setting: a file name and a line number, a diff's mark, a comment's mark, and a keyword. */
const LINE_LEAD =
  /^(?:[\w./-]+:(?=\S)|\s*\d+(?:[:\t]| \|))*[-+#;>\s]*(?:(?:export|ENV|ARG|set|readonly|local|override) +)?$/;
const COMMENT = /^\s*(?:\/\/|\/?\*|# |-- )|\s(?:\/\/|#) /;

/** `"AWS::IAM::AccessKey"` and `arn:aws:…:secret:db` name a resource. */
const RESOURCE_NAME = /(?:["']\w+::\w+::|\barn:[\w*:-]*:)$/;

const GAP = String.raw`[ \t]{0,120}`;
const CLOSER = String.raw`(?:["'\x60]\]?|\*\*|\[\w{0,20}\])?`;
const TYPE = String.raw`(?:(?: ?: ?[&\w][\w.[\]<>|?' ]{1,40}?| string)(?= = ))?`;
const ASSIGNS = String.raw`(?:::?=|[?+]?=(?!==? |> )|:(?!:\w{3})|：)(?:\*\*(?= ))?`;
const assignment = lazyRegExp(`(${CLOSER})${TYPE}(${GAP}${ASSIGNS}${GAP})`, "y");

type Form = { before?: RegExp; after: string } & Partial<SecretLink>;

/** The ways to give a value other than `name = value` and `name: value`. The first that fits decides. */
const FORMS = (
  [
    // A Kubernetes `env` list, and then the same pair of fields in JSON, XML or code.
    {
      before: /(?:name|key): +["']?$/,
      after: String.raw`["']?\r?\n[-+]?${GAP}value:${GAP}`,
      bare: "literal",
      terminator: LINE_END,
      startsLine: true,
    },
    {
      before: /(?:name|key)["']?\s*[:=]\s*["']?$/i,
      after: String.raw`["']?,?\s{0,80}[-+]?${GAP}["']?value["']?${GAP}[:=]${GAP}`,
    },
    { before: /variable "$/, after: String.raw`" \{[^{}]{0,400}?\sdefault${GAP}= ` },
    { before: /\$\{$/, after: ":[-=]?(?![?+])", bare: "likely", terminator: /[}\s]/ },
    { before: /<(?:\w+ name=")?$/, after: String.raw`"?>(?=[^<\s]{1,200}</)`, bare: "literal", terminator: /</ },
    { before: /(?:env|get|set|put|define|property|variable|header)\(\s*["']$/i, after: `["'],${GAP}` },
    { after: String.raw`(?<=(?:set|with)_?password| password)\(` },
    {
      before: /^[-+\s]*$|\b(?:user|grant|role)\b|["'\x60] +$/i,
      after: String.raw`(?<=identified)(?: with \w{1,40})? by (?=["'])`,
    },
    { after: String.raw`(?<=password) for \S{1,80} = ` },
    { after: String.raw`${CLOSER}\)?${GAP}(?:[=!]==?|=>|\|\||\?\?|<-| or )${GAP}(?=["'])` },
    { after: " is:? | ?(?:就?是|设置?为|改为|为|為|は)[:：]? ?", bare: "doubtful", inSentence: true },
    { before: /^[-+]?\s*ENV +$/, after: " +(?=[^ =])", bare: "literal", startsLine: true },
    { after: "(?<=^requirepass) +", bare: "literal", startsLine: true },
    { after: String.raw`(?<=(?:^|\s)--[\w-]{3,40}) (?![-=])`, bare: "doubtful" },
    // `#define WIFI_PASSWORD "..."`, and SQL's `PASSWORD '...'`.
    { after: String.raw`[ \t]{1,120}(?=["']|\\\r?\n)` },
  ] satisfies Form[]
).map(({ before, after, ...link }: Form) => ({ before, after: lazyRegExp(after, "imy"), link }));

export function readLink(text: string, name: Span, fileSyntax: Syntax): SecretLink | undefined {
  const lead = text.slice(Math.max(0, name.start - 120), name.start);
  const before = lead.slice(lead.lastIndexOf("\n") + 1);
  const syntax = fileSyntax === "code" && COMMENT.test(before) ? "text" : fileSyntax;
  if (RESOURCE_NAME.test(before)) return undefined;
  const defaults = { bare: "none", terminator: WORD_END, startsLine: false, syntax } as const;
  for (const form of FORMS) {
    if (form.before && !form.before.test(before)) continue;
    form.after().lastIndex = name.end;
    const operator = form.after().exec(text)?.[0];
    if (operator !== undefined) return { ...defaults, operator, end: name.end + operator.length, ...form.link };
  }

  assignment().lastIndex = name.end;
  const [written, closer = "", operator = ""] = assignment().exec(text) ?? [];
  const isTernary = operator.startsWith(" :") && /\? /.test(before);
  if (written === undefined || isTernary) return undefined;
  const link = { ...defaults, operator, end: name.end + written.length };
  const isQuoted = /["']/.test(closer);
  const startsLine = LINE_LEAD.test(isQuoted ? before.slice(0, -1) : before);
  // After a quoted name, a bare value is one of JSON's numbers or constants, or a variable.
  if (isQuoted && !(startsLine && syntax === "yaml")) return link;
  return {
    ...link,
    startsLine,
    ...describeBareValue(text.slice(name.start, name.end), before, { ...link, startsLine }),
  };
}

function describeBareValue(
  name: string,
  before: string,
  { operator, syntax, startsLine }: SecretLink,
): Partial<SecretLink> {
  const takesLine = syntax === "settings" || (syntax === "yaml" && /^ *:(?: |$)/.test(operator));
  if (startsLine && takesLine) return { bare: "literal", terminator: LINE_END };
  if (operator === "=") {
    if (syntax === "code") return { bare: startsLine && isUpperCase(name) ? "doubtful" : "none" };
    if (/[^?&\s][?&]$/.test(before)) return { bare: "likely", terminator: /[&\s"'<]/ };
    if (/\w=[^;]*; ?$/.test(before) && !name.includes(".")) return { bare: "likely", terminator: /[;\s]/ };
    if (syntax !== "text") return { bare: "literal" };
    if (isUpperCase(name) || name.startsWith("--")) return { bare: "likely" };
  }
  // Right after a bracket or a comma, a name is an argument or a field in code.
  return { bare: /[.,;({[=|&!?)\]}]$/.test(before) || (syntax === "code" && !startsLine) ? "none" : "doubtful" };
}
