import type { Environment } from "../contracts/host.js";

export type Masker = (text: string) => { text: string; found: { kind: string; count: number }[] };

/** Masks vendor keys and the values of secret-looking variables. */
export function createMasker(env: Environment, extraSecrets: readonly string[] = []): Masker {
  const known = Object.entries(env)
    .flatMap(([name, value]) => (value && /(KEY|TOKEN|SECRET|PASSWORD)$/i.test(name) ? [value] : []))
    .concat(extraSecrets)
    .filter((value) => value.length >= 8);
  return (text) => {
    let count = 0;
    const mask = (): string => {
      count++;
      return "[masked:secret]";
    };
    let masked = text.replace(/\b(?:sk-|ghp_|AKIA)[\w-]{16,}/g, mask);
    for (const value of known) masked = masked.replaceAll(value, mask);
    return { text: masked, found: count ? [{ kind: "secret", count }] : [] };
  };
}
