import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { counted } from "../../../base/text.js";
import { type BlockChange, diffPieces } from "../../data/answer-changes.js";
import { Markdown, renderTokens } from "../markdown.js";
import { listTextTokens, parseMarkdown } from "../markdown-parser.js";
import type { PeerNames } from "../marked-text.js";
import { Disclosure } from "../parts.js";

/** Less than this takes no more room than the line that would fold it. */
const FOLDED_CHARS = 160;

function markEdits(before: string, after: string, peers: PeerNames): VNode {
  const tokens = parseMarkdown(after);
  const texts = listTextTokens(tokens);
  const pieces = diffPieces(
    listTextTokens(parseMarkdown(before)).map(({ content }) => content),
    texts.map(({ content }) => content),
  );
  if (!pieces) {
    return (
      <>
        <Change change={{ type: "removed", blocks: [before] }} peers={peers} />
        <Change change={{ type: "added", blocks: [after] }} peers={peers} />
      </>
    );
  }
  const edits = new Map(texts.map((token, index) => [token, pieces[index]]));
  return <div class="prose">{renderTokens(tokens, { peers, edits })}</div>;
}

function Change({ change, peers }: { change: BlockChange; peers: PeerNames }): VNode {
  if (change.type === "edited") return markEdits(change.before, change.after, peers);
  const text = change.blocks.join("\n\n");
  const prose = <Markdown text={text} peers={change.type === "added" ? peers : undefined} />;
  if (change.type === "added") return <ins class="block">{prose}</ins>;
  if (change.type === "removed") return <del class="block">{prose}</del>;
  if (text.length < FOLDED_CHARS) return prose;
  return <Disclosure summary={counted(change.blocks.length, "unchanged paragraph")}>{() => prose}</Disclosure>;
}

/** The revised answer with its edits marked in place, and the rest folded. */
export function EditedAnswer({ changes, peers }: { changes: BlockChange[]; peers: PeerNames }): VNode {
  return useMemo(
    () => (
      <div class="edited">
        {changes.map((change) => (
          <Change change={change} peers={peers} />
        ))}
      </div>
    ),
    [changes],
  );
}
