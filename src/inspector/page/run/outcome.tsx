import type { VNode } from "preact";
import { printable } from "../../../base/text.js";
import type { Audit } from "../../../runs/audit.js";
import { finalAnswerOf } from "../../../runs/fold.js";
import type { Finding } from "../../data/findings.js";
import { Markdown } from "../markdown.js";
import { MarkedText } from "../marked-text.js";
import { Panel, When } from "../parts.js";
import { castOf } from "./run.js";
import { SeatName } from "./seat-name.js";

export function FindingList(props: { audit: Audit; title: string; findings: Finding[]; class?: string }): VNode | null {
  const { audit, findings } = props;
  if (findings.length === 0) return null;
  return (
    <Panel title={props.title} class={props.class}>
      <ul class="findings">
        {findings.map(({ lead, text }) => {
          const seat = audit.seats.find(({ label }) => label === lead);
          return (
            <li>
              {seat ? <SeatName audit={audit} seat={seat} /> : <strong>{lead}</strong>}
              <MarkedText text={text} cast={seat && castOf(audit, finalAnswerOf(seat))} />
            </li>
          );
        })}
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
