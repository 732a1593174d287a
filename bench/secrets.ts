// Usage: npx tsx bench/secrets.ts [--show] [--seed N] [--scaling] [FOLDER...]
// With no folder it measures leaks of generated values. With folders it counts the masked lines in their files.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createMasker } from "../src/privacy/secrets.js";
import { generateSamples, judgeSample } from "../test/privacy/generated-secrets.js";
import { printScaling } from "./text-rules.js";

const SAMPLES = 20_000;
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|pyi?|[ch]|sh|ya?ml|toml|ini|cfg|json|md|rst)$/;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { show: { type: "boolean" }, scaling: { type: "boolean" }, seed: { type: "string", default: "1" } },
});
const mask = createMasker({});

function formatPercent(count: number, total: number): string {
  return `${((100 * count) / total).toFixed(2)}%`;
}

function printLeaks(): void {
  const samples = generateSamples(Number(values.seed), SAMPLES);
  for (const delivery of ["file", "diff", "unknown text", "JSON string"] as const) {
    const results = samples.map((sample) => ({ ...sample, result: judgeSample(sample, delivery, mask) }));
    const leaks = results.filter(({ result }) => result !== "masked");
    const whole = leaks.filter(({ result }) => result === "whole").length;
    console.log(`${delivery}: ${formatPercent(leaks.length, SAMPLES)} leak, ${formatPercent(whole, SAMPLES)} whole`);
    for (const field of ["path", "alphabet", "quoting"] as const) {
      const rates = [...new Set(samples.map((sample) => sample[field]))].map((group) => {
        const count = (rows: typeof samples): number => rows.filter((row) => row[field] === group).length;
        return { group, leaked: count(leaks), total: count(samples) };
      });
      const [worst] = rates.sort((a, b) => b.leaked / b.total - a.leaked / a.total);
      if (worst) console.log(`  worst ${field}: ${worst.group}, ${formatPercent(worst.leaked, worst.total)}`);
    }
    for (const { result, path, before, written } of values.show ? leaks : []) {
      console.log(`    ${result} ${path} ${JSON.stringify(before)} ${written}`);
    }
  }
}

/** Counts every masked line, so real keys and test passwords count as false masks too. */
function printMaskedLines(folder: string): void {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && SOURCE_FILE.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  const counts = { "as files": 0, "as unknown text": 0 };
  let total = 0;
  for (const path of paths) {
    const text = readFileSync(path, "utf8");
    const lines = text.split("\n");
    total += lines.length;
    for (const way of ["as files", "as unknown text"] as const) {
      const masked = mask(text, way === "as files" ? { path } : {});
      for (const [nth, line] of masked.found.length > 0 ? masked.text.split("\n").entries() : []) {
        if (line === lines[nth]) continue;
        counts[way]++;
        const from = Math.max(0, line.indexOf("[masked:") - 50);
        if (values.show) console.log(`  ${way} ${path}:${nth + 1}\t${lines[nth]?.slice(from, from + 110).trim()}`);
      }
    }
  }
  console.log(`${folder}: ${paths.length} files, ${total} lines`);
  for (const [way, count] of Object.entries(counts)) {
    console.log(`  ${way}: ${count} lines masked, ${((10_000 * count) / total).toFixed(2)} in 10,000`);
  }
}

function printHostileTimes(): void {
  const armour = (edge: string): string => `-----${edge} PRIVATE KEY-----`;
  printScaling("Secret masking", createMasker({ MY_TOKEN: "aaaaaaaaaaaa1" }), [
    "const total = rows.map((row) => row.key).length;\n",
    ...["password=", 'password="', "token:'a", " token=a(", "key", "PASSWORD=a1b2c3d4\n", " PASSWORD=$A", "密码是"],
    ...["password is ", "name: password\n", "secret: |\n a1b2c3d4\n", "token: |\n ", 'variable "password" {'],
    ...["sk-", "--eyJaaaaaaaa", "://a:", "mysql://a:", " a:@tcp(", "?sig=", "curl -u ", "Bearer ", "mysql -p "],
    ...[
      "Cookie: sid=",
      "@@ key\n",
      "+++ a.env\n+PASSWORD=a1b2\n",
      "data:\n",
      " data:\n  a: b\n",
      ",data: {",
      "---\ndata:\n",
    ],
    ...['"key \\', '\\"key ', " 'key", '"key a" ', `${armour("BEGIN")}\n`, `${"Ab1".repeat(20)}\n${armour("END")}`],
    ...[`${armour("BEGIN")}${`\nComment: ${" ".repeat(60)}`.repeat(3)}!`, "\\", "a", " ", "\n"],
  ]);
}

if (values.scaling) printHostileTimes();
else if (positionals.length === 0) printLeaks();
for (const folder of positionals) printMaskedLines(folder);
