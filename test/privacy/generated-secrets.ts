import type { Masker } from "../../src/privacy/secrets.js";

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const ALPHANUMERIC = `${LOWER}${LOWER.toUpperCase()}0123456789`;
const ALPHABETS = {
  hex: "0123456789abcdef",
  "small letters and digits": `${LOWER}0123456789`,
  alphanumeric: ALPHANUMERIC,
  base64: `${ALPHANUMERIC}+/`,
  "password manager": `${ALPHANUMERIC}!@#$%^&*`,
  django: `${LOWER}0123456789!@#$%^&*(-_=+)`,
  printable: Array.from({ length: 94 }, (_, nth) => String.fromCharCode(33 + nth)).join(""),
};
const WORDS = ["Sunshine", "Dragon", "Winter", "monkey", "Harbor", "falcon", "Maple", "Orange"];
const LENGTHS = [8, 12, 16, 24, 32, 50];
const NAMES = ["DB_PASSWORD", "SECRET_KEY", "API_KEY", "SMTP_PASS", "password", "client_secret", "authToken"];

const QUOTINGS = {
  bare: (value: string) => value,
  double: (value: string) => JSON.stringify(value),
  single: (value: string) => `'${value.replace(/['\\]/g, "\\$&")}'`,
  sql: (value: string) => `'${value.replaceAll("'", "''")}'`,
  encoded: (value: string) => encodeURIComponent(value).replaceAll("'", "%27"),
  base64: (value: string) => btoa(value),
};
type Quoting = keyof typeof QUOTINGS;
const ANY: Quoting[] = ["bare", "bare", "double", "single"];
const QUOTED: Quoting[] = ["double", "single"];

/** In a frame, NAME stands for the name and § for the value. */
const FRAMES: [path: string, frame: string, quotings: Quoting[]][] = [
  [".env", "NAME=§", ANY],
  [".env.production", "NAME=§ # rotated in May", ANY],
  ["deploy.sh", "export NAME=§", ANY],
  ["app.ini", "[db]\nNAME = §", ANY],
  ["app.toml", "[db]\nNAME = §", QUOTED],
  ["app.properties", "app.db.NAME=§", ["bare"]],
  ["values.yaml", "db:\n  NAME: §", ANY],
  ["compose.yml", "environment:\n  - NAME=§", ["bare"]],
  ["pod.yaml", "env:\n  - name: NAME\n    value: §", ANY],
  ["db.yaml", "data:\n  url: §\nkind: Secret", ["base64"]],
  ["Dockerfile", "ENV NAME=§", ANY],
  ["Makefile", "NAME ?= §", ["bare"]],
  ["main.tf", "  NAME                              = §", ["double"]],
  ["config.h", "#define NAME §", ["double"]],
  ["users.sql", "CREATE USER app IDENTIFIED BY §;", ["sql"]],
  ["roles.sql", "alter role app with password §;", ["sql"]],
  ["settings.py", "NAME = §", QUOTED],
  ["settings.py", "NAME = (\n    §\n)", QUOTED],
  ["config.ts", "const NAME =\n  §;", QUOTED],
  ["config.json", '{ "NAME": §, "port": 1 }', ["double"]],
  ["db.go", 'open("app:§@tcp(db:3306)/shop")', ["encoded"]],
  ["db.py", 'connect("postgresql://app:§@db/shop")', ["encoded"]],
];

function markLines(text: string, mark: string): string {
  return text.replace(/^/gm, mark);
}

/** The ways in which a file's text reaches the masker. */
export const DELIVERIES = {
  file: (path: string, text: string) => ({ path, text }),
  diff: (path: string, text: string) => ({
    path: undefined,
    text: `--- a/${path}\n+++ b/${path}\n@@ -1 +1,3 @@\n${markLines(text, "+")}`,
  }),
  "unknown text": (_: string, text: string) => ({ path: undefined, text }),
  "JSON string": (_: string, text: string) => ({ path: undefined, text: JSON.stringify({ text }) }),
};

export interface Sample {
  path: string;
  alphabet: string;
  quoting: string;
  length: number;
  before: string;
  written: string;
  after: string;
}

export function generateSamples(seed: number, count: number): Sample[] {
  let state = seed;
  const below = (limit: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = <Item>(items: ArrayLike<Item>): Item => items[below(items.length)]!;
  return Array.from({ length: count }, () => {
    const [path, frame, quotings] = pick(FRAMES);
    const [alphabet, characters] = pick([...Object.entries(ALPHABETS), ["word and digits", ""] as const]);
    const value = characters
      ? Array.from({ length: pick(LENGTHS) }, () => pick(characters)).join("")
      : `${pick(WORDS)}${below(pick([10, 100, 3000]))}${pick(["", "", "!"])}`;
    const quoting = pick(quotings);
    const [before = "", after = ""] = `${frame.replace("NAME", pick(NAMES))}\n`.split("§");
    return { path, alphabet, quoting, length: value.length, before, written: QUOTINGS[quoting](value), after };
  });
}

/** A value leaks in part if even one of its characters is left. */
export function judgeSample(
  sample: Sample,
  delivery: keyof typeof DELIVERIES,
  mask: Masker,
): "masked" | "part" | "whole" {
  const deliver = (value: string) => DELIVERIES[delivery](sample.path, sample.before + value + sample.after);
  const { path, text } = deliver(sample.written);
  const masked = mask(text, { path }).text.replace(/(?:\[masked:[a-z-]+\])+/g, "§");
  if (masked === text) return "whole";
  const quote = ["double", "single", "sql"].includes(sample.quoting) ? sample.written.charAt(0) : "";
  const rightResults = [`${quote}§${quote}`, `${quote}§`, "§"].map((value) => deliver(value).text);
  return rightResults.includes(masked) ? "masked" : "part";
}
