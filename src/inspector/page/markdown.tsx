import markdownIt, { type Token } from "markdown-it";
import { type ComponentChild, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { MarkedText, type PeerNames } from "./marked-text.js";

// Tokens become elements directly, so no text from a model is ever read as HTML.
const parser = markdownIt({ html: false, linkify: true });
parser.validateLink = (url) => /^(?:https?:\/\/|mailto:)/i.test(url);
// A file called main.py or setup.sh is not a site in Paraguay or Saint Helena.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** Thousands of nested asterisks would overflow the stack. */
const MAX_DEPTH = 40;

function Link({ url, children }: { url: string; children: ComponentChild }): VNode {
  return (
    <a href={url} title={url} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function container(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  switch (token.type) {
    case "link_open":
      return <Link url={String(token.attrGet("href"))}>{children}</Link>;
    case "heading_open":
      // An answer's headings rank below the page's own.
      return h(`h${Math.min(6, Number(token.tag[1]) + 3)}`, null, children);
    case "ordered_list_open":
      return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
    case "th_open":
    case "td_open":
      return h(token.tag, { class: /right|center/.exec(String(token.attrGet("style")))?.[0] }, children);
    default:
      return h(token.tag, null, children);
  }
}

function leaf(token: Token, peers: PeerNames | undefined): ComponentChild {
  switch (token.type) {
    case "inline":
      return renderTokens(token.children ?? [], peers);
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "image":
      return <Link url={String(token.attrGet("src"))}>[image not loaded: {token.content}]</Link>;
    case "code_inline":
      return (
        <code>
          <MarkedText text={token.content} />
        </code>
      );
    case "fence":
    case "code_block":
      return (
        <pre>
          <MarkedText text={token.content} />
        </pre>
      );
    default:
      return <MarkedText text={token.content} peers={peers} />;
  }
}

function renderTokens(tokens: Token[], peers: PeerNames | undefined): ComponentChild[] {
  const root: ComponentChild[] = [];
  const open: { token: Token; children: ComponentChild[] }[] = [];
  let depth = 0;
  for (const token of tokens) {
    depth += token.nesting;
    if (token.nesting !== 0 && Math.max(depth, depth - token.nesting) > MAX_DEPTH) continue;
    if (token.nesting === 1) {
      open.push({ token, children: [] });
      continue;
    }
    const closed = token.nesting === -1 ? open.pop() : undefined;
    (open.at(-1)?.children ?? root).push(closed ? container(closed.token, closed.children) : leaf(token, peers));
  }
  return root;
}

export function Markdown({ text, peers }: { text: string; peers?: PeerNames | undefined }): VNode {
  // A call's peers never change, although each update of the run builds the map again.
  return useMemo(() => <div class="prose">{renderTokens(parser.parse(text, {}), peers)}</div>, [text]);
}
