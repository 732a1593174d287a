import type { VNode } from "preact";
import { printable, printableLine } from "../../../base/text.js";
import type { Line } from "../../../report/document.js";
import { findFinalAnswer } from "../../../runs/answers.js";
import type { Audit } from "../../../runs/audit.js";
import { Markdown, Sentence } from "../markdown.js";
import { Panel, When } from "../parts.js";
import { namePeers } from "./run.js";
import { SeatName } from "./seat-name.js";

/** One line of the report, in the same words as the digest. */
export function ReportLine({ audit, line }: { audit: Audit; line: Line }): VNode {
  const [lead] = line;
  const speaker = audit.seats.find(({ id }) => typeof lead === "object" && lead.type === "seat" && lead.id === id);
  const spans = line.map((span) => {
    if (typeof span === "string") return span;
    const text = printableLine(span.text);
    if (span.type === "text")
      return <Sentence text={text} peers={speaker && namePeers(audit, findFinalAnswer(speaker))} />;
    if (span.type === "command") return <code class="command">{text}</code>;
    const seat = span.type === "seat" && audit.seats.find(({ id }) => id === span.id);
    return seat ? <SeatName audit={audit} seat={seat} /> : <strong>{text}</strong>;
  });
  return <>{spans}</>;
}

export function ReportList(props: { audit: Audit; title: string; lines: Line[] | undefined }): VNode | null {
  if (!props.lines?.length) return null;
  return (
    <Panel title={props.title}>
      <ul class="report-lines">
        {props.lines.map((line) => (
          <li>
            <ReportLine audit={props.audit} line={line} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** The caller's view before the consultation, and after it. */
export function Decision({ audit }: { audit: Audit }): VNode | null {
  const { baseline, verdict } = audit;
  if (!baseline && !verdict) return null;
  const sidedWith = audit.seats.filter(({ id }) => verdict?.sided_with?.includes(id));
  return (
    <div class="row">
      {baseline && (
        <Panel title="Baseline">
          {baseline.text === undefined ? <p>Sealed until there is a verdict.</p> : <Markdown text={baseline.text} />}
          <p class="facts">
            <span>Sent to no seat</span>
            <span>
              sealed <When at={baseline.sealed_at} />
            </span>
            <span class="id" title={`SHA-256 ${baseline.sha256}`}>
              {baseline.sha256.slice(0, 12)}
            </span>
          </p>
        </Panel>
      )}
      <Panel title="Verdict">
        {!verdict && (
          <p class="aside">
            None yet. Record yours with: <code>superbrain verdict {audit.id} "…"</code>
          </p>
        )}
        {verdict?.text && <Markdown text={verdict.text} />}
        {verdict?.answer && (
          <p>
            Right answer: <strong>{printable(verdict.answer)}</strong>
          </p>
        )}
        {sidedWith.length > 0 && (
          <p class="facts">
            <span class="names">
              Sided with
              {sidedWith.map((seat) => (
                <SeatName audit={audit} seat={seat} />
              ))}
            </span>
          </p>
        )}
      </Panel>
    </div>
  );
}
