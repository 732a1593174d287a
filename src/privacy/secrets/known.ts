import type { Environment } from "../../base/host.js";
import type { SecretMatch } from "./finding.js";
import { ABOUT_A_SECRET, toSnakeCase } from "./secret-names.js";
import { isLocation } from "./values.js";

const SECRET_VARIABLE =
  /(?:^|_)(?:token|secret|passphrase|credentials?|api_?key|access_key|private_key)(?:_|$)|passw(?:or)?d|(?:secret|token|apikey)$|_(?:key|pass|pwd|pat|auth|cookie)$/;
const URL_WITH_PASSWORD = /^[\w+]{2,24}:\/\/[^:/\s]*:([^/\s]+)@/;
const STAND_INS = new Set(["not-needed", "lm-studio", "no-key", "api-key", "sk-no-key-required"]);

/** Masking a short word or number everywhere would damage far more than it protects. */
function isTrivial(value: string): boolean {
  if (value.length < 6 || STAND_INS.has(value)) return true;
  return /^(?:[A-Z]?[a-z]{1,10}|[A-Z]{1,10}|[\d.]{1,9})$/.test(value);
}

function extractSecret(name: string, value: string): string | undefined {
  const variable = toSnakeCase(name);
  const isSecret = SECRET_VARIABLE.test(variable) && !ABOUT_A_SECRET.test(variable) && !isLocation(value);
  return isSecret ? value : URL_WITH_PASSWORD.exec(value)?.[1];
}

function escapeForJson(value: string): string {
  return JSON.stringify(value).slice(1, -1);
}

/** The secrets that we hold, in each form in which a text may carry them. */
export function knownSecrets(env: Environment, extraSecrets: readonly string[]): string[] {
  const values = Object.entries(env)
    .flatMap(([name, value]) => (value && extractSecret(name, value.trim())) || [])
    .concat(extraSecrets.map((value) => value.trim()))
    .filter((value) => !isTrivial(value));
  const forms = values.flatMap((value) => [
    value,
    escapeForJson(value),
    escapeForJson(escapeForJson(value)),
    value.replace(/[ "#$%&+,/:;<=>?@]/g, encodeURIComponent),
  ]);
  return [...new Set(forms)];
}

export function* findKnown(text: string, secrets: readonly string[]): Generator<SecretMatch> {
  for (const secret of secrets) {
    for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length)) {
      yield { kind: "known-secret", spans: [{ start, end: start + secret.length }] };
    }
  }
}
