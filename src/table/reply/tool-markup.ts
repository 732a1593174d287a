import { fencedBlocks } from "../../privacy/markdown-code.js";
import { spanAt } from "../../privacy/spans.js";

/** How a tool call begins when a model writes it as text. */
const OPENINGS = [
  // Qwen, GLM, MiniMax and Claude
  String.raw`<(?:\w+:)?(?:tool_?(?:calls?|use|code)|function_calls?|invoke|function)(?:[ =][^<>\n]{1,200})?>`,
  // A tag named after the tool
  String.raw`<(?:read|write|list|search|execute|run)_\w{1,30}(?: [^<>\n]{1,200})?>`,
  // Kimi, DeepSeek and Llama
  String.raw`<[|｜](?:tool[_▁]call|DSML|python_tag)[^<>\n]{0,200}>`,
  // gpt-oss
  String.raw`(?:<\|start\|>assistant)?<\|channel\|>\w{1,20} to=`,
  // Mistral
  String.raw`\[TOOL_CALLS?\]`,
  // Gemini
  "```tool_(?:code|call)",
];
/** A tag that a space and a word follow is the subject of a sentence. */
const OPENING = new RegExp(`^(?:${OPENINGS.join("|")})(?! [a-z]+ )`, "gim");
const CLOSING = /<\/[^<>\n]{1,60}>|(?:\/|end[|｜])>|^```$/gm;

/** What a reply says before the tool calls that end it. A reply that does not end in any is returned whole. */
export function withoutToolMarkup(text: string): string {
  // The pattern takes longer to compile than most replies take to read.
  const openings = /^(?:[<[]|```tool_)/im.test(text) ? [...text.matchAll(OPENING)] : [];
  if (openings.length === 0) return text;
  const fences = fencedBlocks(text).filter(({ info }) => !info.startsWith("tool_"));
  const first = openings.find(({ index }) => !spanAt(fences, index));
  if (!first) return text;
  const markup = text.slice(first.index);
  const last = [...markup.matchAll(CLOSING)].at(-1);
  const after = last
    ? markup.slice(last.index + last[0].length)
    : markup
        .split(/\n\s*\n/)
        .slice(1)
        .join("");
  const goesOn = /^\s*[^\s<]/.test(after);
  return goesOn ? text : text.slice(0, first.index).trim();
}
