/** What a name says about its value. */

/** Every name of a secret holds one of these. */
export const KEYWORD = /pass|pw|secret|token|key|credential|auth|salt|identified|密码|密钥|口令|パスワード/gi;

/** `hint` is a name that has innocent uses too, such as `token`. Only a value that looks generated counts under it. */
export type NameKind = "password" | "secret" | "hint";

const QUALIFIER = /_?(?:\d{1,2}|base|data|value|prod|production|dev|live|staging)$/;
const PASSWORD =
  /(?:password|passwd|passphrase|(?:db|mysql|smtp|mail|admin|user|root|redis|ftp|wifi|require|store)_?(?:pass|pwd?)|^pwd|^identified|密码|口令|パスワード)$/;
const SECRET =
  /(?:secret|(?:api|access|secret|private|auth|signing|encryption|master|account|app|license|subscription|client)_?key|(?:api|access|auth|refresh|bearer|bot|session|private)_?token|密钥)$/;
const HINT = /(?:^|_)(?:token|pass|pwd?|auth|credentials?|salt)$|(?:^|_)(?:password|secret|api_?key)_/;
const PUBLIC =
  /(?:public|pub|publishable|page|next|continuation|cursor|progress|cache|idempotency|partition|primary|sort)_?(?:key|token)$|existing_secret$/;

/** The name of something that belongs to a secret, such as the file that holds it. */
export const ABOUT_A_SECRET =
  /_(?:file|path|dir|url|uri|endpoint|name|env|var|type|mode|method|helper|command|cmd|store|provider|header|limit|ttl|ms)$|public/;
const DESCRIPTION = /_(?:id|arn|ref|regexp?|pattern|chars)$/;

/** "dbPassword" and "DB-PASSWORD" both give "db_password". */
export function toSnakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[-. ]/g, "_")
    .toLowerCase();
}

export function isUpperCase(name: string): boolean {
  return /^[A-Z\d_]+$/.test(name);
}

export function classifyName(written: string): NameKind | undefined {
  const name = toSnakeCase(written).replace(QUALIFIER, "");
  if (PUBLIC.test(name)) return undefined;
  // An environment variable or a constant is seldom the other kind of "pass" or "key".
  const isConstant = isUpperCase(written);
  if (PASSWORD.test(name) || (isConstant && /_(?:pass|pwd?)$/.test(name))) return "password";
  if (SECRET.test(name)) return "secret";
  const isHint = HINT.test(name) || (isConstant && name.endsWith("_key"));
  return isHint && !ABOUT_A_SECRET.test(name) && !DESCRIPTION.test(name) ? "hint" : undefined;
}
