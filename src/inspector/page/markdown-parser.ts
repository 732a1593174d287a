import markdownIt, { type MarkdownIt, type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";

const WEB_ADDRESS = /^(?:https?:\/\/|mailto:)/i;
/** Such as src/a.ts#L7, a.py:12 or file:///srv/a.go. */
const FILE_REFERENCE = /^(?:file:\/\/|[a-z]:)?[^:#./]*[./][^:#]*(?:[:#][\w:-]+)?$/i;

export function isWebAddress(url: string): boolean {
  return WEB_ADDRESS.test(url);
}

// Two globs such as src/**/*.ts in one sentence would otherwise lose their stars, and embolden what lies between.
function keepGlobs(parser: MarkdownIt): void {
  parser.inline.ruler.before("emphasis", "glob", (state, silent) => {
    if (state.pos === 0 || !state.src.startsWith("/**/", state.pos - 1)) return false;
    const stars = state.src.startsWith("**/*", state.pos) ? "**/*" : "**";
    if (!silent) state.pending += stars;
    state.pos += stars.length;
    return true;
  });
}

const blockParser = markdownIt({ html: false, linkify: true }).use(cjkFriendly).use(keepGlobs);
blockParser.validateLink = (url) => isWebAddress(url) || FILE_REFERENCE.test(url);
// A file called main.py or setup.sh is not a site in Paraguay or Saint Helena.
blockParser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

const lineParser = markdownIt("zero").enable(["backticks", "emphasis"]).use(cjkFriendly).use(keepGlobs);

export function parseMarkdown(text: string): Token[] {
  return blockParser.parse(text, {});
}

/** Only code spans and bold. In a position or a title, 2*3*4 and __init__ are not emphasis. */
export function parseSentence(text: string): Token[] {
  const tokens = lineParser.parseInline(text, {})[0]?.children ?? [];
  for (const token of tokens) {
    if (token.nesting !== 0 && token.markup !== "**")
      Object.assign(token, { type: "text", nesting: 0, content: token.markup });
  }
  return tokens;
}

/** A link's target as its author wrote it. */
export function decodeLink(url: string): string {
  return blockParser.normalizeLinkText(url);
}

/** The source of each paragraph, heading, table, code block and top-level list item. */
export function splitBlocks(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  const isUnit = ({ type, level }: Token): boolean =>
    type === "list_item_open" ? level === 1 : level === 0 && !type.endsWith("_list_open");
  const starts = parseMarkdown(text).flatMap((token) => (token.map && isUnit(token) ? token.map[0] : []));
  return starts.map((start, index) =>
    lines
      .slice(start, starts[index + 1])
      .join("\n")
      .trimEnd(),
  );
}

/** The tokens that hold text, in reading order. */
export function listTextTokens(tokens: readonly Token[]): Token[] {
  return tokens
    .flatMap((token) => (token.type === "inline" ? (token.children ?? []) : token))
    .filter(({ type }) => ["text", "code_inline", "fence", "code_block"].includes(type));
}
