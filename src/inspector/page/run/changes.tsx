import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { describeChanges, describeRanking } from "../../../report/conclusion-lines.js";
import type { Audit } from "../../../runs/audit.js";
import { diffBlocks } from "../../data/answer-changes.js";
import { findLatestCall, type JournalCall } from "../../data/calls.js";
import { extractProse } from "../../data/prose.js";
import { Markdown, Sentence } from "../markdown.js";
import { splitBlocks } from "../markdown-parser.js";
import { Disclosure } from "../parts.js";
import { EditedAnswer } from "./edited-answer.js";
import { ReportList } from "./outcome.js";
import { namePeers, pickColour, type Run } from "./run.js";
import { Stance } from "./seat-card.js";
import { SeatName } from "./seat-name.js";

/** On a phone the two answers are not side by side, and the first would only be in the way. */
const WIDE_SCREEN = "(width >= 800px)";

function Comparison({ audit, first, second }: { audit: Audit; first: JournalCall; second: JournalCall }): VNode {
  const [before, after] = [extractProse(first.attempt), extractProse(second.attempt)];
  const changes = useMemo(() => diffBlocks(splitBlocks(before), splitBlocks(after)), [before, after]);
  const peers = namePeers(audit, second.attempt);
  const reason = second.attempt.change_reason;
  return (
    <>
      {reason && (
        <p class="callout">
          <strong>Why it changed:</strong> <Sentence text={reason} peers={peers} />
        </p>
      )}
      <div class="pair">
        <div class="stack">
          <p class="divider">Round 1</p>
          <Stance audit={audit} call={first} />
          {!changes && (
            <Disclosure summary="The first answer" startsOpen={matchMedia(WIDE_SCREEN).matches}>
              {() => <Markdown text={before} />}
            </Disclosure>
          )}
        </div>
        <div class="stack">
          <p class="divider">Round 2{!changes && ", written anew"}</p>
          <Stance audit={audit} call={second} />
          {!changes && <Markdown text={after} peers={peers} />}
        </div>
      </div>
      {changes && <EditedAnswer changes={changes} peers={peers} />}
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
            <header>
              <h3>
                <SeatName audit={audit} seat={seat} />
              </h3>
            </header>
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
