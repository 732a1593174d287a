// Tokens become elements directly, so no text from a model is ever read as HTML.
import type { Token } from "markdown-it";
import { type ComponentChild, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { printable } from "../../base/text.js";
import type { WordChange } from "../data/answer-changes.js";
import { decodeLink, isWebAddress, parseMarkdown, parseSentence } from "./markdown-parser.js";
import { MarkedText, type PeerNames } from "./marked-text.js";
import { Scroller } from "./parts.js";

interface MarkdownContext {
  peers?: PeerNames | undefined;
  /** Shown in place of a token's own text. */
  edits?: ReadonlyMap<Token, WordChange[] | undefined>;
  isInCell?: boolean;
}

/** Thousands of nested asterisks would overflow the stack. */
const MAX_DEPTH = 40;
/** A longer cell may wrap. */
const SHORT_CELL_CHARS = 10;

/** Only a web address is a link. A file's path leads nowhere from this page, so it is shown. */
function Link({ url, label, children }: { url: string; label: string; children: ComponentChild }): VNode {
  if (isWebAddress(url)) {
    return (
      <a href={url} title={url} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    );
  }
  const place = printable(decodeLink(url).replace(/#L(\d+)(?:(-)L?(\d+))?$/, ":$1$2$3"));
  const isRepeated = place.includes(label.replaceAll("`", "").replace("#L", ":"));
  return (
    <>
      {!isRepeated && <>{children} </>}
      <code>{place}</code>
    </>
  );
}

/** `text` is the source of what it holds. */
function renderContainer(token: Token, children: ComponentChild[], text: string): ComponentChild {
  if (token.hidden) return children;
  switch (token.type) {
    case "link_open":
      return (
        <Link url={String(token.attrGet("href"))} label={text}>
          {children}
        </Link>
      );
    case "heading_open":
      // An answer's headings rank below the page's own.
      return h(`h${Math.min(6, Number(token.tag[1]) + 3)}`, null, children);
    case "ordered_list_open":
      return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
    case "table_open":
      return (
        <Scroller>
          <table>{children}</table>
        </Scroller>
      );
    case "th_open":
    case "td_open": {
      const alignment = /right|center/.exec(String(token.attrGet("style")))?.[0] ?? "";
      return h(token.tag, { class: `${alignment} ${text.length > SHORT_CELL_CHARS ? "long" : "short"}` }, children);
    }
    default:
      return h(token.tag, null, children);
  }
}

function renderText(token: Token, { peers, edits, isInCell }: MarkdownContext): ComponentChild {
  const render = (text: string): ComponentChild => {
    // A table's cell has no other way to break a line.
    const lines = isInCell ? text.split(/<br ?\/?>/i) : [text];
    return lines.map((line, index) => [index > 0 && <br />, <MarkedText text={line} peers={peers} />]);
  };
  const changes = edits?.get(token);
  if (!changes) return render(token.content);
  return changes.map(({ type, text }) =>
    type === "kept" ? render(text) : h(type === "added" ? "ins" : "del", null, render(text)),
  );
}

function renderLeaf(token: Token, context: MarkdownContext): ComponentChild {
  const { edits } = context;
  switch (token.type) {
    case "inline":
      return renderTokens(token.children ?? [], context);
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "image": {
      const label = `[image not loaded: ${printable(token.content)}]`;
      return (
        <Link url={String(token.attrGet("src"))} label={label}>
          {label}
        </Link>
      );
    }
    case "code_inline":
      return <code>{renderText(token, { edits })}</code>;
    case "fence":
    case "code_block":
      return <pre>{renderText(token, { edits })}</pre>;
    default:
      return renderText(token, context);
  }
}

export function renderTokens(tokens: Token[], context: MarkdownContext): ComponentChild[] {
  const root: ComponentChild[] = [];
  const open: { token: Token; children: ComponentChild[]; text: string }[] = [];
  let depth = 0;
  for (const token of tokens) {
    depth += token.nesting;
    if (token.nesting !== 0 && Math.max(depth, depth - token.nesting) > MAX_DEPTH) continue;
    if (token.nesting === 1) {
      open.push({ token, children: [], text: "" });
      continue;
    }
    const closed = token.nesting === -1 ? open.pop() : undefined;
    const parent = open.at(-1);
    if (parent) parent.text += closed?.text ?? token.content;
    const isInCell = context.isInCell || parent?.token.tag === "td" || parent?.token.tag === "th";
    (parent?.children ?? root).push(
      closed
        ? renderContainer(closed.token, closed.children, closed.text)
        : renderLeaf(token, { ...context, isInCell }),
    );
  }
  return root;
}

interface TextProps {
  text: string;
  peers?: PeerNames | undefined;
}

export function Markdown({ text, peers }: TextProps): VNode {
  // A call's peers never change, although each update of the run builds the map again.
  return useMemo(() => <div class="prose">{renderTokens(parseMarkdown(text), { peers })}</div>, [text]);
}

/** A position, a title or a reason. */
export function Sentence({ text, peers }: TextProps): VNode {
  const tokens = useMemo(() => parseSentence(text), [text]);
  return <span class="sentence">{renderTokens(tokens, { peers })}</span>;
}
