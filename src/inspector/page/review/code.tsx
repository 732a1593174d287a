import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { clip } from "../../../base/text.js";
import type { Attachment } from "../../../material/material.js";
import type { Finding } from "../../../runs/findings/schema.js";
import { cutCodeWindow, type ShownLine } from "../../data/code-window.js";
import { MarkedText } from "../marked-text.js";

const FIRST_REACH = 5;
const FURTHER_REACH = 20;
const LINE_CHARS = 1000;
const SIGNS = { added: "+", removed: "−", context: "" };

function CodeLine({ line, indent }: { line: ShownLine; indent: number }): VNode {
  const { mark, number, text, isCited, followsGap } = line;
  return (
    <tr class={`${mark} ${followsGap ? "after-gap" : ""}`} aria-current={isCited ? "location" : undefined}>
      <th scope="row">{mark === "removed" ? "" : number}</th>
      <td class="sign">{SIGNS[mark]}</td>
      <td>
        <MarkedText text={clip(text.slice(indent).trimEnd(), LINE_CHARS)} />
      </td>
    </tr>
  );
}

function Quotation({ finding: { quote = "", quote_missing, found_by } }: { finding: Finding }): VNode {
  const absence =
    found_by.length > 0
      ? "It quotes code that the seats were not given:"
      : "It quoted code that is no longer in the change:";
  return (
    <figcaption>
      {quote_missing ? absence : "It quotes code outside what was sent:"}
      <pre>
        <MarkedText text={quote} />
      </pre>
    </figcaption>
  );
}

/** The code at a finding's place, as the seats read it. The file itself may have changed since. */
export function Code({ attachments, finding }: { attachments: readonly Attachment[]; finding: Finding }): VNode | null {
  const [reach, setReach] = useState(FIRST_REACH);
  const { path, line, quote, quote_missing } = finding;
  const shown = useMemo(() => cutCodeWindow(attachments, finding, reach), [attachments, path, line, quote, reach]);
  if (!shown && !quote) return null;
  const indent = Math.min(...(shown?.lines ?? []).map(({ text }) => text.search(/\S/)).filter((at) => at >= 0));
  return (
    <figure class="code">
      {(quote_missing || !shown) && <Quotation finding={finding} />}
      {shown && (
        <table aria-label="Code as reviewed">
          <tbody>
            {shown.lines.map((codeLine) => (
              <CodeLine line={codeLine} indent={indent} />
            ))}
          </tbody>
        </table>
      )}
      {shown && (shown.hasMore || reach > FIRST_REACH) && (
        <button
          type="button"
          class="quiet"
          onClick={() => setReach(shown.hasMore ? reach + FURTHER_REACH : FIRST_REACH)}
        >
          {shown.hasMore ? "More lines" : "Fewer lines"}
        </button>
      )}
    </figure>
  );
}
