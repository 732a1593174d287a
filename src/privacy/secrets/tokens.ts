import { lazyRegExp } from "../patterns.js";
import { endingWith, type SecretMatch } from "./finding.js";
import { isPlaceholder, looksRandom } from "./values.js";

/** Secrets that their own shape gives away. The first row that matches names the kind. */
const SHAPES: readonly (readonly [kind: string, pattern: string])[] = [
  ["anthropic-key", String.raw`sk-ant-[\w-]{16,}`],
  ["openai-key", String.raw`sk-(?:proj|svcacct|admin)-[\w-]{16,}`],
  ["openrouter-key", String.raw`sk-or-v1-\w{16,}`],
  ["api-key", String.raw`sk-[\w-]{20,}`],
  ["google-key", String.raw`AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{20,}|1//0[\w-]{40,}`],
  ["aws-key-id", "(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}"],
  ["alibaba-key-id", "LTAI[A-Za-z0-9]{12,}"],
  ["tencent-key-id", "AKID[A-Za-z0-9]{32,}"],
  ["github-token", String.raw`gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}`],
  ["gitlab-token", String.raw`gl(?:pat|dt|rt|ptt)-[\w-]{20,}`],
  ["slack-token", String.raw`(?:xox[abeoprs]|xapp)-[\w-]{10,}`],
  ["stripe-key", "(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"],
  ["npm-token", "npm_[A-Za-z0-9]{30,}"],
  ["pypi-token", String.raw`pypi-Ag[\w-]{40,}`],
  ["huggingface-token", "hf_[A-Za-z0-9]{30,}"],
  ["groq-key", "gsk_[A-Za-z0-9]{30,}"],
  ["xai-key", "xai-[A-Za-z0-9]{30,}"],
  ["sendgrid-key", String.raw`SG\.[\w-]{16,32}\.[\w-]{30,}`],
  ["telegram-token", String.raw`(?:bot)?\d{8,10}:AA[\w-]{30,}`],
  ["age-key", "AGE-SECRET-KEY-1[A-Z0-9]{50,}"],
  ["jwt", String.raw`eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*`],
  [
    "api-key",
    String.raw`(?:pplx-|nvapi-|r8_|do[opr]_v1_|shp(?:at|ss|ca)_|dckr_pat_|lin_api_|ntn_|sbp_|sb_secret_|hv[sb]\.|tvly-|glsa_|sntry[su]_|lsv2_pt_)[\w-]{24,}`,
  ],
  ["webhook", String.raw`hooks\.slack\.com/services/[\w/]{24,}|discord(?:app)?\.com/api/webhooks/\d{10,24}/[\w-]{30,}`],
];

/** A token starts a word, follows a diff's minus, or follows an escape such as `\n`, but is no part of an escape. */
const TOKEN_START = String.raw`(?:(?<![A-Za-z0-9]|[\w-][_-]|\\(?=[bfnrt]))|(?<=\\[nrt]-?|%[0-9A-F]{2}|\[\d{0,3}m))`;
const shaped = lazyRegExp(`${TOKEN_START}(?:${SHAPES.map(([, pattern]) => `(${pattern})`).join("|")})`, "g");
/** Nearly every token holds a long run with a digit or a capital; most prose has no long run at all. */
const LONG_RUN = /[\w-]{15}/;

const URL_PASSWORD = /:\\?\/\\?\/([^\s:/?#"'`\\<>[]{0,200}):([^\s/"`\\<>]{1,300})(?=@[\w[${])/g;
/** Go's MySQL driver and Oracle write no `://`. A database's URL may hold a password that should have been encoded. */
const DSN_PASSWORDS = [
  ["@tcp(", /(?<![^\s"'`=(])\w{1,64}:(?!\/\/)([^\s"\\]{3,200})(?=@tcp\()/g],
  ["oracle:", /oracle:(?:thin|oci):\w{1,64}\/([^\s"\\]{3,200})(?=@)/g],
  // git cuts the line that it repeats after a hunk's header, perhaps before the `@`.
  ["@@ ", /^@@ [^@\n]{1,80}@@ [^\n]{0,80}:\/\/[\w.-]{0,64}:(?!\d{1,5}\b)([^\s@"']{3,80})(?=@?$)/gm],
  [
    "://",
    /(?:sql|postgres|mariadb|mongodb|redis|amqp)[\w+]{0,12}:\/\/[\w.-]{0,64}:(?!\d{2,5}[/?,])([^\s"\\]{3,200})(?=@[\w[${])/g,
  ],
] as const;
const URL_TOKEN = /:\/\/([\w-]{20,200})(?=@\w)/g;
const URL_SIGNATURE = /(?:[?&]|&amp;|\\u0026)(?:[\w-]{0,20}signature|sig|key)=([\w%+/=.~-]{16,})/gi;
const AUTHORIZATION =
  /(?:[Bb]earer|[Aa]uthorization[\\"']{0,4}[:=,] ?[\\"']{0,4}(Basic|[Tt]oken)) +([\w.~+/=-]{7,}[\w=])/g;
const COOKIES = /cookie[\\"']{0,4}: ?[\\"']{0,4}([^\n"'\\]{1,4000})/gi;
const SESSION_COOKIE = /(?:sess|sid|auth|token|jwt|login|remember)[\w.-]{0,30}=([\w.%:+/=|-]{12,})/gi;

/** What stands before a password that only its place gives away, each with a word that the text must hold. */
const PASSWORD_PLACES = (
  [
    ["curl ", String.raw`curl [^\n"]{0,200}?(?:-u|--user) ?(?:\\?"|')?[\w.@-]{1,64}:`],
    [" -p", String.raw`(?:mysql|mariadb)[a-z-]{0,8}(?: [^\s"|;&]{1,60}){0,12}? -p`],
    [
      " -p",
      String.raw`(?:sshpass|(?:docker|podman|az) login|mongo[a-z]{0,7}(?= -))(?: [^\s"|;&]{1,60}){0,8}? -p (?!\d{1,5}\b)`,
    ],
    [" -a ", String.raw`redis-cli(?: [^\s"|;&]{1,60}){0,8}? -a `],
    ["machine ", String.raw`machine [\w.-]{1,80}(?:[\s+]|\\n){1,12}login [\w.@-]{1,80}(?:[\s+]|\\n){1,12}password `],
    ["login ", String.raw`login [\w.@-]{1,80}(?:[\s+]|\\n){1,12}password (?=[^\s"\\]{0,60}\d)`],
  ] as const
).map(([hint, lead]) => ({
  hint,
  place: lazyRegExp(String.raw`${lead}(?:\\"|"(?![,:\]}])|')?([^\s"'\x60\\]{3,199}[^\s"'\x60\\;])`, "g"),
}));

function isKebabCaseProse(token: string): boolean {
  return /^(?:[a-z]{1,14}\d{0,2}[-_])+[a-z]{1,14}$/.test(token.slice(0, 200));
}

/** Vendors' keys, passwords in URLs and commands, and the credentials of HTTP requests. */
export function* findTokens(text: string): Generator<SecretMatch> {
  for (const match of LONG_RUN.test(text) ? text.matchAll(shaped()) : []) {
    const [token, ...rows] = match;
    const kind = SHAPES[rows.indexOf(token)]?.[0];
    if (kind && !isKebabCaseProse(token) && !/[-_](?:x{8,}|X{8,}|HERE)$/.test(token))
      yield endingWith(match, token, kind);
  }
  for (const match of text.matchAll(URL_PASSWORD)) {
    const password = match[2] ?? "";
    const isPort = /^\d+[?#]/.test(password);
    if (!isPort && !isPlaceholder(password)) yield endingWith(match, password, "url-password");
  }
  for (const [hint, pattern] of DSN_PASSWORDS) {
    for (const match of text.includes(hint) ? text.matchAll(pattern) : []) {
      if (!isPlaceholder(match[1] ?? "")) yield endingWith(match, match[1] ?? "", "url-password");
    }
  }
  for (const match of [...text.matchAll(URL_TOKEN), ...text.matchAll(URL_SIGNATURE)]) {
    if (looksRandom(match[1] ?? "")) yield endingWith(match, match[1] ?? "", "token");
  }
  for (const match of text.matchAll(AUTHORIZATION)) {
    const [, scheme, value = ""] = match;
    const isCredential =
      scheme === "Basic" ? /^[A-Za-z\d+/]+.[A-Z\d=]/.test(value) : /\d/.test(value) || looksRandom(value);
    if (isCredential && !isPlaceholder(value)) yield endingWith(match, value, "token");
  }
  for (const { 0: header, 1: cookies = "", index } of text.matchAll(COOKIES)) {
    for (const match of cookies.matchAll(SESSION_COOKIE)) {
      const value = match[1] ?? "";
      match.index += index + header.length - cookies.length;
      if (/\d/.test(value) && !isPlaceholder(value)) yield endingWith(match, value, "token");
    }
  }
  for (const { hint, place } of PASSWORD_PLACES) {
    for (const match of text.includes(hint) ? text.matchAll(place()) : []) {
      if (!isPlaceholder(match[1] ?? "")) yield endingWith(match, match[1] ?? "", "password");
    }
  }
}
