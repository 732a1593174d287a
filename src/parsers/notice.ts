/** A notice is a line or two; anything longer that opens with the same words is an answer about them. */
const MAX_NOTICE_CHARS = 400;

/** Each row must be a whole clause: "Rate limit exceeded errors are best retried" is an answer. */
const OPENINGS = [
  "not (?:logged|signed) in",
  "you(?: are|['’]re) not (?:logged|signed) in",
  "please (?:run \\S*login|(?:log|sign) ?in(?: again| first| to continue)?)",
  "(?:login|authentication) (?:is )?(?:required|failed)",
  "failed to authenticate",
  "(?:401 )?unauthorized",
  "(?:invalid|missing|incorrect) (?:api key|authentication)(?: provided)?",
  "oauth token (?:has expired|revoked)",
  "no auth type is selected",
  "llm not set",
  "(?:your )?credit balance is too low(?: to access [\\w ]+)?",
  "insufficient (?:balance|credits?|quota)",
  "you(?:['’]ve| have)? (?:hit|reached|exceeded|exhausted) your (?:[\\w-]+ ){0,3}(?:limit|quota|capacity)(?: (?:for|on) [\\w -]+)?",
  "you(?:['’]re| are) out of (?:credits|(?:extra )?usage)",
  "(?:claude(?: ai)? )?(?:usage|rate|weekly|daily|session|5-hour) limit (?:reached|exceeded)(?: for [^.]+)?",
  "(?:daily |monthly )?quota (?:exceeded|exhausted)(?: for [^.]+)?",
  "(?:429 )?too many requests",
  "api error",
  "(?:您的)?(?:账户)?(?:余额不足|额度已?(?:用完|用尽|不足))",
  "(?:您)?(?:尚?未登录|请先登录)",
];

const NOTICE = new RegExp(
  `^(?:[[✖✗×⚠❌!\\ufe0f]\\s*)*(?:error:?\\s*)?(?:\\d{3}:? )?(?:${OPENINGS.join("|")})(?=\\s*(?:$|\\n|[.,:;!·∙•|(\\]—–，。！-]))(.*)$`,
  "is",
);

/** Every row has one of these. Most answers have none, and are spared the compiling of NOTICE. */
const KEY_WORDS = [
  "log",
  "sign",
  "auth",
  "api",
  "llm",
  "credit",
  "balance",
  "quota",
  "limit",
  "capacity",
  "usage",
  "requests",
  "额",
  "登录",
];

/** What follows a real notice is brief, or says how to log in, pay or wait. */
const REMEDY =
  /try again|retry (?:later|after|in)|resets?\b|upgrade|log ?in|sign in|https?:|\bplease\b|\brun\b|\/\w|^\W*\d{3}|请|重试/i;

/** Whether a program's whole output is a vendor's login, quota or error notice in place of an answer. */
export function isVendorNotice(output: string): boolean {
  if (output.length > MAX_NOTICE_CHARS || /^\W*POSITION\b/m.test(output)) return false;
  if (!KEY_WORDS.some((word) => output.toLowerCase().includes(word))) return false;
  const rest = NOTICE.exec(output)?.[1];
  return rest !== undefined && (rest.length < 30 || REMEDY.test(rest) || /^\W*(?:api )?error\b/i.test(output));
}
