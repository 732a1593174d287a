/** A notice is a line or two; anything longer that opens with the same words is an answer about them. */
const MAX_NOTICE_CHARS = 400;
const MAX_BANNER_LINES = 3;

/** Each row must be a whole clause: "Rate limit exceeded errors are best retried" is an answer. */
const OPENINGS = [
  "(?:you(?: are|['’]re) )?not (?:logged in|signed in|authenticated)",
  "please (?:run \\S*login|(?:log|sign) ?in(?: again| first| to [\\w ]+)?)",
  "(?:login|authentication) (?:is )?(?:required|failed|error)",
  "failed to authenticate",
  "unauthorized",
  "(?:invalid|missing|incorrect|no) (?:api key|authentication)(?: provided| found)?",
  "(?:your )?(?:api key|session|login|(?:oauth |access )?token) (?:is |has )?(?:expired|revoked|invalid|not valid)",
  "no auth type is selected",
  "llm not set",
  "(?:your )?credit balance (?:is )?too low(?: to access [\\w ]+)?",
  "(?:your account has |you have )?(?:insufficient|no) (?:balance|credits?|quota)(?: remaining| left)?",
  "you(?:['’]ve| have)? (?:hit|reached|exceeded|exhausted) your (?:[\\w-]+ ){0,3}(?:limit|quota|capacity)(?: (?:for|on) [\\w -]+)?",
  "you(?:['’]re| are) out of (?:credits|(?:extra )?usage)",
  "(?:[\\w-]+ ){0,3}(?:limit|quota) (?:reached|exceeded|exhausted)(?: for [^.]+)?",
  "resource.exhausted",
  "too many requests",
  "api error",
  "(?:您的)?(?:账户)?(?:余额不足|额度已?(?:用完|用尽|不足))",
  "(?:您)?(?:尚?未登录|请先登录|登录已?(?:过期|失效))",
  "请求(?:过于|太)频繁",
];

const NOTICE = new RegExp(
  `^(?:[[✖✗×⚠❌!\\ufe0f] *)*(?:error:? *)?(?:\\d{3}:? )?(?:${OPENINGS.join("|")})(?= *(?:$|[.,:;!·∙•|(\\]—–，。！-]))([^]*)`,
  "im",
);

/** Every row has one of these. Most answers have none, and are spared the compiling of NOTICE. */
const KEY_WORDS =
  "log sign auth api llm session token credit balance quota limit capacity usage exhausted request 额 登录 频繁".split(
    " ",
  );

const STANCE_LABEL = /^\W*(?:POSITION|ANSWER|CONFIDENCE)\b/m;
const ERROR_BODY = /^\{\s*(?:"type":\s*"error",\s*)?"error":\s*\{.*\}$/s;
/** What follows a real notice is brief, or says how to log in, pay or wait. */
const REMEDY =
  /try again|retry (?:later|(?:after|in) \d)|resets?\b|upgrade|log ?in|sign in|https?:|\bplease\b|\b(?:run|set) [`/A-Z]|^\W*\d{3}|请|重试/i;
/** Vendors state; an answer reasons. */
const REASONING = /\b(?:because|means|should|instead)\b|因为|应该/i;

/** The vendor's login, quota or error notice, if that is all that a program printed in place of an answer. */
export function vendorNoticeIn(output: string): string | undefined {
  if (output.length > MAX_NOTICE_CHARS || !KEY_WORDS.some((word) => output.toLowerCase().includes(word)))
    return undefined;
  if (STANCE_LABEL.test(output) || REASONING.test(output) || output.includes("```")) return undefined;
  if (ERROR_BODY.test(output)) return output;
  const match = NOTICE.exec(output);
  const banner = output.slice(0, match?.index);
  // A line that ends in a colon introduces a quotation.
  if (!match || banner.split("\n").length > MAX_BANNER_LINES + 1 || /[:：]\s*$/.test(banner)) return undefined;
  const [notice, rest = ""] = match;
  return rest.length < 30 || REMEDY.test(rest) || /^\W*(?:api )?error\b/i.test(notice) ? notice : undefined;
}
