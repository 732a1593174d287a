// Usage: npx tsx bench/stances.ts [--misses] [--scaling] REPLIES.jsonl...
// A reply is {"text", "options": [...], "expected": the letter chosen, or null where it abstains}.
import { parseArgs } from "node:util";
import * as z from "zod";
import { checkCitations } from "../src/table/citations.js";
import { readStance, withoutStanceLines } from "../src/table/stance.js";
import { printScaling, readRows, share } from "./text-rules.js";

const replySchema = z.object({ text: z.string(), options: z.array(z.string()), expected: z.string().nullish() });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: "boolean" }, scaling: { type: "boolean" } },
});

for (const path of positionals) {
  const replies = readRows(path, replySchema).map(({ text, options, expected }) => ({
    expected: expected ? options[expected.charCodeAt(0) - 65] : undefined,
    read: readStance(text, { choices: options }).answer,
    ending: text.slice(-400),
  }));
  const misses = replies.filter(({ expected, read }) => expected !== read);
  console.log(path);
  console.log(`  read correctly: ${share(replies.length - misses.length, replies.length)}`);
  console.log(`  votes that the reply did not cast: ${misses.filter(({ read }) => read !== undefined).length}`);
  if (values.misses) for (const miss of misses) console.log(`  ${JSON.stringify(miss)}`);
}

if (values.scaling || positionals.length === 0) {
  const readEveryWay = (text: string): unknown => [
    readStance(text, { choices: ["SQLite", "Postgres"], peers: [{ label: "Peer A", seat: "a" }] }),
    readStance(text, { shortAnswer: true }),
    withoutStanceLines(text, ["CONFIDENCE"]),
  ];
  printScaling("Stance reading", readEveryWay, [
    "The lock is held too long, so I would split it.\n",
    ...[
      "ANSWER: A\n",
      "CONFIDENCE: ",
      "Position: a\nConfidence: b\n",
      " ANSWER: *",
      "the answer is ",
      "\\boxed{",
      "Peer A:\n",
      "```\n",
      "*",
      " ",
      "\n",
    ],
  ]);
  const attachment = {
    kind: "file",
    path: "src/a.ts",
    text: "const a = 1;\n".repeat(3000),
    sha256: "",
    bytes: 0,
  } as const;
  printScaling("Citation checks", (text) => checkCitations(text, () => undefined, [attachment]), [
    "The lock in src/a.ts:12 is held too long.\n",
    ...[
      "a:1",
      "a.ts:1 ",
      "line 1 of ",
      "a.ts 第1行",
      `${"a/".repeat(200)}a:1 `,
      "a.ts:1 has `a = b` ",
      "is `a = b` ",
      "Fix:\n```\nb\n```\n",
      "a.",
      "`",
      " ",
    ],
  ]);
}
