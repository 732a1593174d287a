import type { Change } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { describeChanges, describeRanking } from "../../../report/conclusion-lines.js";
import type { Audit } from "../../../runs/audit.js";
import { findLatestCall, type JournalCall } from "../../data/calls.js";
import { extractProse } from "../../data/prose.js";
import { diffAnswers } from "../../data/word-changes.js";
import { Markdown } from "../markdown.js";
import { MarkedText, type PeerNames } from "../marked-text.js";
import { ReportList } from "./outcome.js";
import { namePeers, pickColour, type Run } from "./run.js";
import { Stance } from "./seat-card.js";
import { SeatName } from "./seat-name.js";

function Edited({ changes, peers }: { changes: Change[]; peers?: PeerNames }): VNode {
  return (
    <p class="edited">
      {changes.map(({ value, added, removed }) => {
        const text = <MarkedText text={value} peers={peers} />;
        return added ? <ins>{text}</ins> : removed ? <del>{text}</del> : text;
      })}
    </p>
  );
}

function Comparison({ audit, first, second }: { audit: Audit; first: JournalCall; second: JournalCall }): VNode {
  const [before, after] = [extractProse(first.attempt), extractProse(second.attempt)];
  const changes = useMemo(() => diffAnswers(before, after), [before, after]);
  const peers = namePeers(audit, second.attempt);
  const reason = second.attempt.change_reason;
  return (
    <>
      {reason && (
        <p class="callout">
          <strong>Why it changed:</strong> <MarkedText text={reason} peers={peers} />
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
            <Edited changes={changes.filter(({ removed }) => !removed)} peers={peers} />
          ) : (
            <Markdown text={after} peers={peers} />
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
        const [first, second] = [findLatestCall(calls, seat, 1), findLatestCall(calls, seat, 2)];
        return (
          <section class={`card ${pickColour(audit, seat)}`} aria-label={seat.label}>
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
