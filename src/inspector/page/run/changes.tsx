import type { Change } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { describeChanges, describeRanking } from "../../../report/conclusion-lines.js";
import type { Audit } from "../../../runs/audit.js";
import { type Call, latestCall } from "../../data/calls.js";
import { proseOf } from "../../data/prose.js";
import { wordChanges } from "../../data/word-changes.js";
import { Markdown } from "../markdown.js";
import { type Cast, MarkedText } from "../marked-text.js";
import { ReportList } from "./outcome.js";
import { castOf, colourOf, type Run } from "./run.js";
import { Stance } from "./seat-card.js";
import { SeatName } from "./seat-name.js";

function Edited({ changes, cast }: { changes: Change[]; cast?: Cast }): VNode {
  return (
    <p class="edited">
      {changes.map(({ value, added, removed }) => {
        const text = <MarkedText text={value} cast={cast} />;
        return added ? <ins>{text}</ins> : removed ? <del>{text}</del> : text;
      })}
    </p>
  );
}

function Comparison({ audit, first, second }: { audit: Audit; first: Call; second: Call }): VNode {
  const [before, after] = [proseOf(first.attempt), proseOf(second.attempt)];
  const changes = useMemo(() => wordChanges(before, after), [before, after]);
  const cast = castOf(audit, second.attempt);
  const reason = second.attempt.change_reason;
  return (
    <>
      {reason && (
        <p class="callout">
          <strong>Why it changed:</strong> <MarkedText text={reason} cast={cast} />
        </p>
      )}
      <div class="pair">
        <div class="stack">
          <p class="divider">Round 1</p>
          <Stance audit={audit} call={first} />
          {changes ? <Edited changes={changes.filter(({ added }) => !added)} /> : <Markdown text={before} />}
        </div>
        <div class="stack">
          <p class="divider">Round 2{!changes && ", written anew"}</p>
          <Stance audit={audit} call={second} />
          {changes ? (
            <Edited changes={changes.filter(({ removed }) => !removed)} cast={cast} />
          ) : (
            <Markdown text={after} cast={cast} />
          )}
        </div>
      </div>
    </>
  );
}

/** Each seat's first answer beside its revision. */
export function Changes({
  run: {
    audit,
    calls,
    report: { conclusions },
  },
}: {
  run: Run;
}): VNode {
  return (
    <>
      <div class="row">
        <ReportList audit={audit} title="Who moved" lines={conclusions && describeChanges(conclusions)} />
        <ReportList audit={audit} title="Peers' ranking" lines={conclusions && describeRanking(conclusions)} />
      </div>
      {audit.seats.map((seat) => {
        const [first, second] = [latestCall(calls, seat, 1), latestCall(calls, seat, 2)];
        return (
          <section class={`card ${colourOf(audit, seat)}`} aria-label={seat.label}>
            <h3>
              <SeatName audit={audit} seat={seat} />
            </h3>
            {first?.attempt.ok && second?.attempt.ok ? (
              <Comparison audit={audit} first={first} second={second} />
            ) : (
              <p class="aside">Nothing to compare: no answer in round {first?.attempt.ok ? 2 : 1}.</p>
            )}
          </section>
        );
      })}
    </>
  );
}
