import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { clip } from "../../../base/text.js";
import type { Attachment } from "../../../material/material.js";
import type { Place } from "../../../runs/findings/schema.js";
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

function Quotation({ quote }: Place): VNode | null {
  if (!quote) return null;
  return (
    <pre>
      <MarkedText text={quote} />
    </pre>
  );
}

/** The code at a finding's place, as the seats read it. The file itself may have changed since. */
export function Code({ attachments, place }: { attachments: readonly Attachment[]; place: Place }): VNode | null {
  const [reach, setReach] = useState(FIRST_REACH);
  const { path, line, quote, quote_missing } = place;
  const shown = useMemo(() => cutCodeWindow(attachments, place, reach), [attachments, path, line, quote, reach]);
  if (!shown && !quote) return null;
  const indent = Math.min(...(shown?.lines ?? []).map(({ text }) => text.search(/\S/)).filter((at) => at >= 0));
  return (
    <figure class="code">
      {(quote_missing || !shown) && (
        <figcaption>
          {quote_missing ? "It quotes code that the seats were not given:" : "It quotes code outside what was sent:"}
          <Quotation quote={quote} />
        </figcaption>
      )}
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
