import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { failed } from "../../src/seats/seat-error.js";
import { checkClosingLines, cleanReply } from "../../src/table/reply.js";

const ANSWER = "It races.\n\nPOSITION: Block it.\nANSWER: B\nCONFIDENCE: high";
const DRAFT = "Perhaps ship.\nANSWER: A\n";
const usage = { input_tokens: 5, output_tokens: 7 };
const clean = (text) => cleanReply({ type: "completed", text, usage });
const real = readFileSync(new URL("../fixtures/replies/open-tenancy/s1-1.md", import.meta.url), "utf8").trim();

describe("reasoning", () => {
  it.each([
    `<think>${DRAFT}</think>`,
    `<Thinking>\n${DRAFT}</Thinking>`,
    `<seed:think>${DRAFT}</seed:think>`,
    `◁think▷${DRAFT}◁/think▷`,
    `[THINK]${DRAFT}[/THINK]`,
    `<|channel|>analysis<|message|>${DRAFT}<|end|><|start|>assistant<|channel|>final<|message|>`,
    `${DRAFT}</think>`,
    `${DRAFT}So be it.</think>`,
    "<think>They end it with `</think>`, or\n```\n</think>\n```\nso.</think>",
  ])("moves to the diagnostics: %j", (reasoning) => {
    for (const gap of ["", "\n\n"])
      expect(clean(reasoning + gap + ANSWER)).toEqual({
        type: "completed",
        text: ANSWER,
        diagnostics: [reasoning],
        usage,
      });
  });

  it("goes wherever it stands, however long it is", () => {
    expect(clean(`${DRAFT.repeat(1300)}</think>\n${ANSWER}\n<think>${DRAFT}</think>`).text).toBe(ANSWER);
  });

  it("ends although it left a fence open", () => {
    const answer = `\`\`\`js\nlock();\n\`\`\`\n${ANSWER}`;
    expect(clean(`<think>\n\`\`\`js\nx\n</think>\n${answer}`).text).toBe(answer);
  });

  it.each([`<think>${DRAFT}`, `<think>${DRAFT}</think>`, `${DRAFT}</think>`])("is no answer by itself: %j", (text) => {
    expect(clean(text)).toEqual({
      type: "failed",
      error: expect.objectContaining({ code: "empty_answer" }),
      diagnostics: [text.trim()],
      usage,
    });
  });

  it("is not taken for the start of a failed call's answer", () => {
    const ending = { ...failed("timeout", "Too slow."), partial_text: `<think>${DRAFT}</think>It ra` };
    expect(cleanReply(ending)).toMatchObject({ error: { code: "timeout" }, partial_text: "It ra" });
  });
});

describe("tool markup", () => {
  it.each([
    '<tool_call>\n{"name": "read", "arguments": {"path": "a.ts"}}\n</tool_call>',
    '<tool_call>\n{"name": "read", "argu',
    '<function_calls>\n<invoke name="Read">\n<parameter name="path">a.ts</parameter>\n</invoke>\n</function_calls>',
    "<function=read_file>\n<parameter=path>a.ts</parameter>\n</function>",
    "<read_file>\n<path>a.ts</path>\n</read_file>\n\n<list_files>\n<path>.</path>\n</list_files>",
    '<minimax:tool_call>\n<invoke name="read"></invoke>\n</minimax:tool_call>',
    "<|tool_calls_section_begin|><|tool_call_begin|>functions.Read:0<|tool_call_argument_begin|>{}<|tool_call_end|><|tool_calls_section_end|>",
    '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="read">\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>',
    "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>read<｜tool▁sep｜>{}<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
    '[TOOL_CALLS][{"name": "read", "arguments": {}}]',
    '```tool_code\nread_file(path="a.ts")\n```',
  ])("alone is a failed call: %j", (markup) => {
    for (const text of [markup, `<think>I need the file.</think>\n${markup}`])
      expect(clean(text)).toMatchObject({
        type: "failed",
        error: { code: "empty_answer" },
        partial_text: markup,
        usage,
      });
  });
});

it.each([
  "Strip `<think>` and `</think>` first.",
  "`</think>` ends it.",
  "Cut at </think> and keep the rest.",
  "Remove <think>this</think> from the text.",
  "Two tags matter.\n<think> is the first.",
  "```\n<think>\nx\n</think>\n```",
  "It looks so:\n\n    <think>\n    x\n    </think>",
  "```xml\n<tool_call>{}</tool_call>\n```",
  "<tool_call> is the tag that Qwen uses.",
  "<tool_call>{}</tool_call>\nThat failed, so from the diff alone: it races.",
  "<div>Use this markup.</div>",
  real,
])("leaves an answer as it is (%#)", (text) => expect(clean(text)).toEqual({ type: "completed", text, usage }));

describe("checkClosingLines", () => {
  const prose = real.slice(0, real.indexOf("\nPOINT:")).trim();

  it.each([
    "I'll start by reading the files.",
    "Please paste the diff, and I will review it.",
    "I can't help with that.",
    "我先看一下相关文件。",
    `Let me look.\n<tool_call>${"{}".repeat(500)}</tool_call>`,
  ])("warns of a short reply (%#)", (text) =>
    expect(checkClosingLines(text)).toEqual([expect.stringContaining("short")]),
  );

  it.each(["and then the", "first,", "因此应当先", "```js\nlock();", "POSITION: Keep the"])(
    "warns of a cut at %j",
    (end) => {
      expect(checkClosingLines(`${prose}\n\n${end}`)).toEqual([expect.stringContaining("mid-sentence")]);
    },
  );

  it.each([real, prose, ANSWER, "ANSWER: B", `${prose}\n\n\`\`\`js\nlock()\n\`\`\``])(
    "accepts a whole reply (%#)",
    (text) => {
      expect(checkClosingLines(text)).toEqual([]);
    },
  );
});
