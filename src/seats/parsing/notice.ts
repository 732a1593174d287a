import type { SeatErrorCode } from "../../base/errors.js";

/** A notice is a line or two; anything longer that opens with the same words is an answer about them. */
const MAX_NOTICE_CHARS = 400;
const MAX_BANNER_LINES = 3;

const YOU = "you(?:['’](?:ve|re)| have| are)?";
/** Room for "your", "Claude AI", "5-hour" and the like. */
const QUALIFIERS = "(?:[\\w'’()-]+ ){0,4}";
const IS = "(?: (?:is|are|was|were|has|have|been|now|currently|temporarily))*";
const SCOPE = "(?: (?:for|on|of|in|to|by) [\\w -]{1,60})?";
const ALLOWANCE = "(?:limits?|quota|credits?|balance|usage|capacity|allowance|funds)";
const LOGIN = "(?:api key|session|login|token|credentials?|authentication)";
const PLAN = "(?:subscription|account|plan|organi[sz]ation|trial|membership|access)";

/** Each row must be a whole clause: "Rate limit exceeded errors are best retried" is an answer. */
const CLAUSES: [SeatErrorCode, string[]][] = [
  [
    "rate_limited",
    [
      `${QUALIFIERS}${ALLOWANCE}${IS} (?:reached|hit|exceeded|exhausted|depleted|spent|used up|run out|too low|insufficient)`,
      `${YOU} (?:hit|reached|exceeded|exhausted|used(?: up)?) (?:all )?(?:of )?${QUALIFIERS}${ALLOWANCE}(?: this \\w+)?`,
      `(?:${YOU} |your \\w+ (?:has|is) )?(?:(?:run )?out of|insufficient|not enough|no) ${QUALIFIERS}(?:credits?|quota|balance|usage|funds)(?: remaining| left)?`,
      "resource.exhausted|too many requests|payment required",
      "(?:您的?)?[\\u4e00-\\u9fff]{0,4}(?:余额|额度|配额|积分|用量)已?(?:不足|用完|用尽|耗尽|达上限)|请求(?:过于|太)频繁",
    ],
  ],
  [
    "not_logged_in",
    [
      `${QUALIFIERS}${LOGIN}${IS} (?:expired|revoked|invalid|not valid|(?:could not|cannot|couldn['’]t) be (?:refreshed|renewed))`,
      `(?:failed to|could not|unable to) (?:authenticate|(?:refresh|renew) ${QUALIFIERS}${LOGIN})|${QUALIFIERS}token refresh failed`,
      `${QUALIFIERS}${PLAN}${IS} (?:disabled|suspended|deactivated|cancell?ed|paused|expired|ended|inactive|(?:switched|turned) off|(?:not|no longer) active)`,
      `your ${PLAN} (?:has disabled|does not have) ${QUALIFIERS}${PLAN}`,
      `(?:${YOU} )?not (?:logged in|signed in|authenticated)`,
      "please (?:run \\S*login|(?:log|sign) ?in(?: again| first)?)",
      "(?:login|authentication) (?:is )?(?:required|failed|error)|unauthorized",
      "(?:invalid|missing|incorrect|no) (?:api key|authentication)(?: provided| found)?",
      "no auth type is selected|llm not set",
      "您?(?:尚?未登录|请先登录)|(?:您的)?(?:登录|订阅|会员)已?(?:过期|失效|到期|停用)",
    ],
  ],
  [
    "network",
    [
      "(?<=error:? *)(?:(?:connect|read|getaddrinfo) E[A-Z_]{5,12}(?: [\\w.:-]+)?|fetch failed|socket hang up)",
      "(?<=error:? *)(?:connection|request) (?:error|failed|refused|reset|timed out)",
    ],
  ],
  ["provider_error", ["api error"]],
];

const PREFIX = "^(?:[[✖✗×⚠❌■!\\ufe0f] *)*(?:error:? *)?(?:\\d{3}:? )?";
const CLAUSE_END = "(?= *(?:$|[.,:;!·∙•|(\\]—–，。！-]|because ))";

const STANCE_LABEL = /^\W*(?:POSITION|ANSWER|CONFIDENCE)\b/m;
const ERROR_BODY = /^\{\s*(?:"type":\s*"error",\s*)?"error":\s*\{.*\}$/s;
/** What follows a real notice is brief, or says how to log in, pay or wait. */
const REMEDY =
  /try again|retry (?:later|(?:after|in) \d)|resets?\b|upgrade|renew|top up|(?:add|buy|purchase) (?:more|credits?|funds)|(?:ask|contact) (?:your|support)|log ?in|sign in|https?:|\bplease\b|\b(?:run|set) [`/A-Z]|^\W*\d{3}|请|重试/i;
/** An answer advises, or points at code. */
const ADVICE = /\b(?:means|should|I|we)\b|因为|应该|```|\w\(\)|\w\.[a-z]{1,4}:\d|\bsrc\//;
/** A vendor gives reasons too, but only about the reader's own account. */
const REASON = /\b(?:because|instead)\b/i;

/** The vendor's login, quota or error notice, if that is all that a program printed in place of an answer. */
export function findVendorNotice(output: string): { message: string; code: SeatErrorCode } | undefined {
  if (output.length > MAX_NOTICE_CHARS || STANCE_LABEL.test(output)) return undefined;
  if (ERROR_BODY.test(output)) return { message: output, code: "provider_error" };
  if (ADVICE.test(output)) return undefined;
  for (const [code, clauses] of CLAUSES) {
    const match = new RegExp(`${PREFIX}(?:${clauses.join("|")})${SCOPE}${CLAUSE_END}([^]*)`, "im").exec(output);
    if (match && isWholeNotice(output, match)) return { message: match[0], code };
  }
  return undefined;
}

function isWholeNotice(output: string, { 0: notice, 1: rest = "", index }: RegExpExecArray): boolean {
  const banner = output.slice(0, index);
  // A line that ends in a colon introduces a quotation.
  if (banner.split("\n").length > MAX_BANNER_LINES + 1 || /[:：]\s*$/.test(banner)) return false;
  // "The token is expired" and "If the limit is reached" are about somebody else's.
  if (/^(?:the|an?|if|when|once|yes|its|their)\b/i.test(notice) && !/\bplease\b|try again/i.test(rest)) return false;
  if (REASON.test(output)) return /^\W*(?:error\W*)?your?\b/i.test(notice) && REMEDY.test(rest);
  return rest.length < 30 || REMEDY.test(rest) || /^\W*(?:api )?error\b/i.test(notice);
}
