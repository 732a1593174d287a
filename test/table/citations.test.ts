import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Attachment } from "../../src/material/material.js";
import { checkCitations } from "../../src/table/citations.js";

const attach = (path: string, text: string, kind: Attachment["kind"] = "file") => ({
  kind,
  path,
  text,
  sha256: "",
  bytes: 0,
});
const attachments = [
  attach("src/db/pool.ts", 'const pool = open("main");\nif (pool.size > limit) {\n  pool.drain();\n}\n'),
  attach("文档/设计 稿.md", "一\n二"),
  attach("crash.log", "at run (lib/vendor.js:88)"),
  attach(
    "working changes",
    "--- a/src/api.py\n+++ b/src/api.py\n@@ -10,2 +20,3 @@\n def get(key):\n-    return None\n+    value = load(key)\n+    return value\n",
    "diff",
  ),
];
const check = (text: string) => checkCitations(text, () => undefined, attachments);
const fenced = (leadIn: string, code: string) => `${leadIn}\n\n\`\`\`ts\n${code}\n\`\`\`\n`;

describe("citations", () => {
  it.each([
    ["See src/db/pool.ts:5, and src/db/pool.ts:5 again.", "src/db/pool.ts:5", "src/db/pool.ts has 4 lines"],
    ["`pool.ts:2-40` leaks", "pool.ts:2-40", "src/db/pool.ts has 4 lines"],
    ["见文档/设计 稿.md:3。", "文档/设计 稿.md:3", "文档/设计 稿.md has 2 lines"],
    ["**src/cache.ts:1**", "src/cache.ts:1", "this file was not sent"],
    ["See line 888 of src/db/pool.ts.", "line 888 of src/db/pool.ts", "src/db/pool.ts has 4 lines"],
    ["Lines 2 to 9 in `pool.ts` leak", "Lines 2 to 9 in pool.ts", "src/db/pool.ts has 4 lines"],
    ["src/db/pool.ts, line 666", "src/db/pool.ts, line 666", "src/db/pool.ts has 4 lines"],
    ["`pool.ts` (lines 3-9)", "pool.ts (lines 3-9)", "src/db/pool.ts has 4 lines"],
    ["In **pool.ts** at line 7, it leaks", "pool.ts at line 7", "src/db/pool.ts has 4 lines"],
    ["见src/db/pool.ts 第555行", "src/db/pool.ts 第555行", "src/db/pool.ts has 4 lines"],
    ["`pool.ts` 的第 3 至 9 行", "pool.ts 的第 3 至 9 行", "src/db/pool.ts has 4 lines"],
    ["pool.tsの55行目", "pool.tsの55行目", "src/db/pool.ts has 4 lines"],
    ["src/db/pool.ts：444", "src/db/pool.ts：444", "src/db/pool.ts has 4 lines"],
    ["line 3 of src/cache.ts", "line 3 of src/cache.ts", "this file was not sent"],
    ["mypool.ts:1", "mypool.ts:1", "this file was not sent"],
    ["api.py:10", "api.py:10", "the diff of src/api.py does not show this line"],
  ])("flags %j", (text, citation, problem) => {
    expect(check(text)).toEqual([{ citation, problem }]);
  });

  it.each([
    "src/db/pool.ts:4, ./src/db/pool.ts:1-4, db/pool.ts:2:17, /home/me/app/src/db/pool.ts:3 and src\\db\\pool.ts#L2-L3",
    "src/api.py:20-22 and 设计 稿.md:2",
    "line 2 of pool.ts, line 21 of src/api.py, and line 88 of lib/vendor.js",
    "pool.ts：30 个调用方, pool.ts 有 500 行, pool.ts, lines 80 characters wide, line 9 of the log, line 7 in v1.2",
    "The trace points at lib/vendor.js:88.",
    "localhost:8080, db.internal:5432, 10.0.0.1:22, bun.sh:443, https://example.com/a.js:10, node:20, Node.js:20 at 12:30, 3:1",
  ])("accepts %j", (text) => {
    expect(check(text)).toEqual([]);
  });

  it("looks in the workspace, and knows that a bare name may lie in any of its folders", () => {
    const sources = (path: string) => (path === "lib/a.ts" ? "one\ntwo\n" : undefined);
    expect(checkCitations("lib/a.ts:2 lib/a.ts:3 a.ts:1 lib/b.ts:1", sources, [])).toEqual([
      { citation: "lib/a.ts:3", problem: "lib/a.ts has 2 lines" },
      { citation: "lib/b.ts:1", problem: "no such file in the material or the workspace" },
    ]);
  });

  it("accepts a citation that repeats the question", () => {
    expect(checkCitations("app/x.rb:7 fails", () => undefined, attachments, "Why does app/x.rb:7 fail?")).toEqual([]);
  });
});

describe("quotations", () => {
  it.each([
    fenced("pool.ts:2 reads:", "pool.close(force);"),
    fenced("The current code is:", "if (pool.size > limit) {\n  pool.close(force);\n}"),
    fenced("In `src/db/pool.ts:3`:", "pool.close(force);"),
    fenced("原代码如下：", "pool.close(force);"),
    "`pool.ts:3` contains `pool.close(force);`, which throws.",
  ])("flags invented code in %j", (text) => {
    expect(check(text)).toEqual([
      { citation: "pool.close(force);", problem: "this quoted code is not in the material" },
    ]);
  });

  it.each([
    fenced(
      "pool.ts:1-3 reads:",
      "1 | const pool = open('main')\n// ...\n2 | if (pool.size > limit) { ... } // never true",
    ),
    fenced("The diff has:", "def get(key):\n+   value = load(key)"),
    fenced("Change pool.ts:3 so that the code reads:", "pool.close(force);"),
    fenced("**Fix**\nIn pool.ts:3:", "pool.close(force);"),
    fenced("Something along these lines:", "pool.close(force);"),
    "At pool.ts:3, call `pool.close(force)` instead.",
  ])("accepts %j", (text) => {
    expect(check(text)).toEqual([]);
  });
});

it("never throws, and bounds its flags", () => {
  const piece = fc.oneof(
    fc.constantFrom("a.ts", ":", "9", "-", "`", "\n```\n", " reads:", "/", " "),
    fc.string({ maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { size: "medium" }), (parts) => Array.isArray(check(parts.join("")))),
    { seed: 4, numRuns: 500 },
  );
  expect(check(Array.from({ length: 999 }, (_, nth) => `x/${nth}a.ts:1`).join(" "))).toHaveLength(20);
});

it("with an image, checks only the lines of files that were sent", () => {
  const text = `See src/shown.ts:4 and src/db/pool.ts:99.\n\n${fenced("The code says:", "const onScreen = render(page);")}`;

  expect(check(text)).toHaveLength(3);
  expect(checkCitations(text, () => undefined, attachments, "", { hasImages: true })).toEqual([
    { citation: "src/db/pool.ts:99", problem: "src/db/pool.ts has 4 lines" },
  ]);
});
