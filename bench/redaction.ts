// Usage: npx tsx bench/redaction.ts [--misses] [--scaling] CASES.jsonl...
// A case is {"text", "must_go": [...], "must_stay": [...], "author_model"?}.
import { parseArgs } from "node:util";
import * as z from "zod";
import { redactNames } from "../src/privacy/names.js";
import { judgeCase } from "../test/privacy/identity-cases.js";
import { printScaling, readRows, share } from "./text-rules.js";

const caseSchema = z.object({
  text: z.string(),
  author_model: z.string().optional(),
  must_go: z.array(z.string()),
  must_stay: z.array(z.string()),
});
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: "boolean" }, scaling: { type: "boolean" } },
});

for (const path of positionals) {
  const cases = readRows(path, caseSchema).map((row) => ({ ...row, ...judgeCase(row) }));
  const leaks = cases.filter(({ leaked }) => leaked.length > 0);
  const damage = cases.filter(({ damaged }) => damaged.length > 0);
  console.log(path);
  console.log(
    `  self-identifying texts that leak: ${share(leaks.length, cases.filter((row) => row.must_go.length).length)}`,
  );
  console.log(
    `  subject-matter texts damaged: ${share(damage.length, cases.filter((row) => row.must_stay.length).length)}`,
  );
  for (const { leaked, damaged, results } of values.misses ? new Set([...leaks, ...damage]) : []) {
    console.log(`  ${JSON.stringify({ leaked, damaged, results: [...new Set(results)] })}`);
  }
}

if (values.scaling || positionals.length === 0) {
  const seats = ["claude", "mine"].map((id) => ({ id, names: [id], label: "Peer A" }));
  const requestText = "An ordinary request. ".repeat(100_000);
  printScaling("Name redaction", (text) => redactNames(text, { author: "claude", seats, requestText }), [
    "The lock is held too long, so I would split it. ",
    ...[
      "Claude ",
      "I am Claude. ",
      "GPT-4-",
      "I am a ",
      "as an ",
      "my values ",
      "Claude, I am a ",
      "Claude as an ",
      "I am Aa ",
      "我是",
      "私はAIです。",
      "My name is Aa ",
      "我是由Kimi，",
      "Claude, je suis ",
    ],
    ...["`Claude ", "```\nClaude\n", "mine ", "a", " ", "\n"],
  ]);
}
