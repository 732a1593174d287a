import type { SeatErrorCode } from "../../base/errors.js";

export interface Cause {
  code: SeatErrorCode;
  pattern: RegExp;
  /** The fix, where the code's usual one cannot work. */
  hint?: string;
  /** The words prove it, whatever status they come with and whatever the CLI makes of that. */
  certain?: true;
}

/** A number that stands alone, as a status does, and not inside an address, a path, a stack frame or a count. */
const status = (codes: string): string =>
  `(?<![\\w./-]|\\w:)(?:${codes})(?![\\w/-]|[.:]\\d| (?:lines|files|bytes|characters|tokens|ms)\\b)`;
const anyOf = (...patterns: (RegExp | string)[]): RegExp =>
  new RegExp(patterns.map((pattern) => (typeof pattern === "string" ? pattern : pattern.source)).join("|"), "i");

export const POLICY_HINT =
  "The vendor's content policy refused this request. Reword it, leave out the material that set it off, or use another vendor's model.";
export const FORBIDDEN = new RegExp(status("403"));
export const FORBIDDEN_HINT =
  "Access was refused. Check that this account may use this model, and that no proxy or gateway blocks the request.";

/** The first row that matches wins. */
const CAUSES: Cause[] = [
  {
    code: "provider_error",
    certain: true,
    hint: POLICY_HINT,
    pattern: anyOf(
      /violat\w+ (?:[\w']+ ){0,2}(?:usage|content) polic|content[ _](?:management |filtering )?policy|content[ _]filter/,
      /(?:was|been) flagged|safeguards flagged|inappropriate content|data_?inspection_?failed|content exists risk/,
      /considered high risk|prohibited_content|敏感内容|不安全或敏感/,
    ),
  },
  {
    code: "provider_error",
    certain: true,
    hint: "The vendor does not serve this region or network, whatever the key. If you reach it through a proxy, check HTTPS_PROXY; otherwise use another vendor's model.",
    pattern: anyOf(
      /unsupported.(?:countr|region)|(?:country|region|territory|location) (?:is )?not supported/,
      /(?:not available|unavailable|not supported) in your (?:country|region|location)/,
      // Anthropic says no more than this.
      /request not allowed/,
    ),
  },
  {
    code: "provider_error",
    certain: true,
    hint: "The model is retired, misspelt or closed to this account. Name a current one, as in --seat NAME:MODEL.",
    pattern: anyOf(
      /model_(?:not_found|decommissioned)|(?:unknown|no such|invalid|not a valid) model\b(?! (?:response|output|metadata))/,
      /\bmodels?\b(?! metadata)(?:\S* ){1,3}(?:(?:is|was|has been|does) )?(?:not found|not exist|retired|deprecated|decommissioned|discontinued|no longer (?:available|supported))/,
      /issue with the selected model|model is not supported|supported (?:api )?model names|not found the model|模型不存在/,
      /(?:404\W+|not_found_error\W+message\W+)model: |no endpoints found for/,
    ),
  },
  { code: "network", pattern: /proxy authentication required/i },
  {
    code: "rate_limited",
    pattern: anyOf(
      /(?:usage|key|spend(?:ing)?|weekly|daily|monthly|hour|session) limit|hit your [\w -]{0,20}limit|limit (?:reached|exceeded)\W+resets/,
      /rate[ _-]?limit|(?<!\/)quota(?!\/)|too many requests|resource.exhausted|budget (?:has been )?exceeded|billing_error|arrearage/,
      /no credits|credit balance|(?:out of|insufficient|not enough) (?:credits?|balance|funds)|credits? (?:are |is )?exhausted/,
      /余额不足|欠费|额度|配额|限流|频繁/,
    ),
  },
  {
    code: "not_logged_in",
    certain: true,
    hint: "Access is switched off for this account or plan, so logging in again will not help. Renew it, ask its administrator or the vendor, or use another account's key. A key in the environment takes the place of a login.",
    pattern: anyOf(
      /(?:subscription|account|organi[sz]ation|membership|plan|trial) (?:(?:is|was|has|been|now|currently) ){0,3}(?:disabled|suspended|deactivated|cancell?ed|paused|expired|ended|inactive|(?:switched|turned) off|(?:not|no longer) active)/,
      /(?:not allowed for this|not included in your) (?:organi[sz]ation|plan)|(?:account|organi[sz]ation) does not have access to claude/,
      /account_deactivated|oauth_org_not_allowed|(?:订阅|会员)已?(?:过期|失效|到期|停用)/,
    ),
  },
  {
    code: "not_logged_in",
    pattern: anyOf(
      /not (?:logged|signed) in|\/login|(?:log|sign) ?in (?:again|first|required)|please (?:log|sign) ?in/,
      /unauthori[sz]ed|unauthenticated|authenticat|auth[_ ](?:error|method|type)/,
      /(?:invalid|incorrect|missing|no|expired) (?:x-)?api[ _-]?key|api[ _-]?key (?:is )?(?:invalid|not valid|expired|missing)/,
      /(?:token|session|login) (?:has |is |has been )?(?:expired|revoked|invalid)|no model configured|llm not set/,
      /missing environment variable|未登录|请(?:先|重新)?登录|登录已?(?:过期|失效)/,
    ),
  },
  { code: "rate_limited", pattern: anyOf(status("429|402")) },
  { code: "not_logged_in", pattern: anyOf(status("401")) },
  {
    code: "prompt_too_large",
    pattern: anyOf(
      /prompt is too long|input is too long|request (?:entity )?too large/,
      /context[_ ](?:length|window)|maximum context|exceeds the available context size/,
    ),
  },
  { code: "empty_answer", pattern: /empty response/i },
  {
    code: "network",
    pattern: anyOf(
      /\bE(?:CONN(?:REFUSED|RESET)|NOTFOUND|AI_AGAIN|TIMEDOUT|NETUNREACH|HOSTUNREACH)\b/,
      /connection[ _](?:error|failed|refused|dropped|reset)|(?:unable to|cannot|could not) (?:connect|resolve)/,
      /stream disconnected|network (?:error|is unreachable)|fetch failed|socket hang up|error sending request/,
      /error: terminated|other side closed|certificate|request timed out/,
    ),
  },
  {
    code: "provider_error",
    hint: "The vendor's service is overloaded or failing. Try again later.",
    pattern: anyOf(status("5\\d\\d"), /server[ _]error|overloaded|high demand|service unavailable/),
  },
  { code: "provider_error", pattern: anyOf(status("40[034]"), /api[ _]?error|incomplete response/) },
];

/** The program failed on this machine, so a word such as "quota" or "certificate" is not the vendor's. */
const LOCAL_FAULT =
  /^\W*(?:\w*error\W+)?(?:E(?:NOSPC|DQUOT|ACCES|PERM|NOENT|ROFS|MFILE)\b|cannot read propert)|disk quota/i;

export function findCause(reason: string): Cause | undefined {
  if (LOCAL_FAULT.test(reason)) return undefined;
  return CAUSES.find(({ pattern }) => pattern.test(reason));
}
