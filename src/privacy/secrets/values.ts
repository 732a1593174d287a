/** What a value looks like, apart from where it stands. */

const TEMPLATE =
  /^(?:\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*$|\$\d$|\$env:|[<{[]|%[\w(]+[%)s]*$|%s|:\w+$)|[$#]\{|\$\(|\{\{|\{\w*\}|\[masked:/;
const BLANKED = /\.\.\.|…|\*\*\*|•••|^(?:\w{1,8}[-_]){0,3}x{3,}$/i;
const STAND_IN =
  /(?:^|[^a-z])(?:your|yours|placeholder|redacted|example|dummy|todo|tbd|here|insert|replace|change[-_ ]?(?:me|this|it))(?:$|[^a-z])|^your/i;
const ITS_OWN_NAME =
  /^(?:(?:my|the|new|current|db|api|access|auth)[-_ ]?)?(?:pass(?:word|wd)?|pwd?|secret|token|key)$/i;

export function isPlaceholder(value: string): boolean {
  return (
    TEMPLATE.test(value) ||
    BLANKED.test(value) ||
    (STAND_IN.test(value) && !/\d{3}/.test(value)) ||
    ITS_OWN_NAME.test(value)
  );
}

/** Generated text switches between digits, capitals and small letters far more often than names and words do. */
export function looksRandom(value: string): boolean {
  if (value.length < 12) return false;
  const digitRuns = value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0;
  const humps = value.match(/[a-z][A-Z]/g)?.length ?? 0;
  return (
    digitRuns >= 3 || humps * 6 > value.length || (value.length >= 16 && /\d{5}/.test(value) && /[a-z]/i.test(value))
  );
}

export function isLocation(value: string): boolean {
  if (/^(?:[a-z][\w+]{1,20}:\/\/|arn:|\.{1,2}[\\/]|~[\\/]|[A-Z]:[\\/])/.test(value)) return true;
  // One Base64 key in 64 starts with a slash.
  const isBase64 = /^[A-Za-z\d+/=]{24,}$/.test(value) && looksRandom(value);
  return (value.startsWith("/") && !isBase64) || /\.(?:pem|key|json|txt|p12|crt|env|ya?ml)$/.test(value);
}

/** "dbPassword" and "DB-PASSWORD" both give "db_password". */
export function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[-. ]/g, "_")
    .toLowerCase();
}
