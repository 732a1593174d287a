// Text from models and repositories, written so that GitHub shows it as text.
import { clip, oneLine, printable } from "../../base/text.js";
import { defuseWorkflowCommands } from "../../base/workflow-commands.js";

interface MarkdownPiece {
  text: string;
  isCode: boolean;
}

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
const FENCED_CODE = /^ *```[^`\n]*\n([\s\S]*?)\n *``` *$/m;
/**
 * Mentions, issues, commits, addresses, emoji and mathematics. GitHub finds these after it has read the Markdown,
 * so a backslash does not stop it. It leaves code alone.
 */
const ACTIVE_WORD = /@.|#\d|GH-\d|(?<![a-z\d])[\da-f]{7,40}(?![a-z\d])|\/\/.|www\.|:[\w+-]+:|\$/i;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

function chooseFence(code: string, shortest: number): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}

export function formatCode(text: string): string {
  const code = defuseWorkflowCommands(oneLine(printable(text))) || " ";
  const [fence, gap] = [chooseFence(code, 1), /^`|`$/.test(code) ? " " : ""];
  return `${fence}${gap}${code}${gap}${fence}`;
}

/** Words are runs of ASCII, since Chinese puts no spaces around a name. A sentence's punctuation stays outside. */
function splitProse(prose: string): MarkdownPiece[] {
  return prose.split(/([!-~]+)/).flatMap((word) => {
    if (!ACTIVE_WORD.test(word)) return { text: word, isCode: false };
    const core = word.replace(/(?<=\w)[.,;:!?]$/, "");
    return [
      { text: core, isCode: true },
      { text: word.slice(core.length), isCode: false },
    ];
  });
}

function splitLine(line: string): MarkdownPiece[] {
  // A split keeps both groups, so the items come in threes: prose, backticks, code.
  const pieces = line
    .split(CODE_SPAN)
    .flatMap((text, index) => (index % 3 === 0 ? splitProse(text) : index % 3 === 2 ? { text, isCode: true } : []));
  // Two code spans side by side would read as one longer run of backticks.
  const joined: MarkdownPiece[] = [];
  for (const piece of pieces.filter(({ text }) => text)) {
    const last = joined.at(-1);
    if (last?.isCode === piece.isCode) last.text += piece.text;
    else joined.push(piece);
  }
  return joined;
}

function escapeProse(prose: string): string {
  return prose.replace(/[\\`*_[\]~|#]/g, "\\$&").replace(/[&<>]/g, (sign) => ENTITIES[sign] ?? sign);
}

/** One line. Code in backticks stays code, and nothing else is markup. */
export function escapeLine(text: string, limit = Number.POSITIVE_INFINITY): string {
  return splitLine(clip(oneLine(printable(text)), limit))
    .map((piece) => (piece.isCode ? formatCode(piece.text) : escapeProse(piece.text)))
    .join("")
    .replace(/^(?:(\d+)([.)])|([-+=:]))/, "$1\\$2$3");
}

/** It has no language, so it cannot be a suggestion or a diagram. It is quoted, so its lines start with our mark. */
function formatCodeBlock(code: string): string {
  const fence = chooseFence(code, 3);
  return [fence, ...defuseWorkflowCommands(code).split("\n"), fence].map((line) => `> ${line}`).join("\n");
}

/** Paragraphs and code blocks. */
export function escapeBlocks(text: string, limit = Number.POSITIVE_INFINITY): string {
  return printable(clip(text, limit))
    .replace(/[\u2028\u2029]/g, "\n")
    .split(FENCED_CODE)
    .flatMap((block, index) =>
      index % 2 === 1
        ? formatCodeBlock(block)
        : block.split(/\n(?= *(?:\n|[-*] |\d+\. ))/).map((line) => escapeLine(line)),
    )
    .filter(Boolean)
    .join("\n\n");
}

/** For a URL. The round trip through bytes replaces half a surrogate pair, which cannot be encoded. */
export function encodePath(path: string): string {
  const encoded = Buffer.from(path).toString().split("/").map(encodeURIComponent).join("/");
  return encoded.replaceAll("(", "%28").replaceAll(")", "%29");
}
