import type { VNode } from "preact";
import { clip, counted, duration, printable } from "../../../base/text.js";
import { chooseFix } from "../../../report/report.js";
import { findRound } from "../../../runs/answers.js";
import type { Attempt, Audit, AuditSeat } from "../../../runs/audit.js";
import { answerKey } from "../../../runs/tally.js";
import type { JournalCall } from "../../data/calls.js";
import { extractProse } from "../../data/prose.js";
import { listSteps } from "../../data/steps.js";
import { useElapsed } from "../live.js";
import { Markdown, Sentence } from "../markdown.js";
import { CopyButton, Disclosure } from "../parts.js";
import { describeDuration, nameCall, namePeers, pickColour, type Run } from "./run.js";
import { SeatName } from "./seat-name.js";
import { Steps } from "./steps.js";

interface CallProps {
  audit: Audit;
  call: JournalCall;
}

export function Failure({ audit, attempt }: { audit: Audit; attempt: Attempt }): VNode | null {
  const { error } = attempt;
  if (!error) return null;
  const fix = chooseFix(audit, attempt);
  return (
    <div class="callout bad">
      <p>
        <strong>{error.code.replaceAll("_", " ")}:</strong> {printable(error.message)}
      </p>
      {fix && (
        <p>
          <strong>Fix:</strong> {printable(fix.text)}
        </p>
      )}
    </div>
  );
}

/** A vote that moved is marked whatever the seat says of it. */
function describeChange({ seat, attempt: { round, answer, changed } }: JournalCall): string | undefined {
  const first = round === 2 ? findRound(seat, 1)?.answer : undefined;
  if (first && answer && answerKey(first) !== answerKey(answer)) return `moved from ${printable(clip(first, 80))}`;
  return changed ? "revised" : undefined;
}

export function Stance({ audit, call }: CallProps): VNode | null {
  const { answer, confidence, position } = call.attempt;
  const change = describeChange(call);
  if (!answer && !confidence && !change && !position) return null;
  return (
    <div class="stance">
      <p class="facts">
        {answer && <strong class="answer">{printable(answer)}</strong>}
        {confidence && <span>confidence {confidence}</span>}
        {change && <strong>{change}</strong>}
      </p>
      {position && (
        <p class="position">
          <Sentence text={position} peers={namePeers(audit, call.attempt)} />
        </p>
      )}
    </div>
  );
}

function Answer({ audit, call }: CallProps): VNode {
  const ranked = call.attempt.ranking?.flatMap((id) => audit.seats.find((seat) => seat.id === id)?.label ?? []) ?? [];
  const work = listSteps(call.events).filter(({ type }) => type !== "text");
  return (
    <>
      <Stance audit={audit} call={call} />
      <Markdown key={call.seq} text={extractProse(call.attempt)} peers={namePeers(audit, call.attempt)} />
      {ranked.length > 1 && <p class="facts">Its ranking: {ranked.join(" > ")}</p>}
      {work.length > 0 && (
        <Disclosure summary={`${counted(work.length, "step")} before it answered`}>
          {() => <Steps steps={work} />}
        </Disclosure>
      )}
    </>
  );
}

/** What a call has written so far, or had written when it failed. */
function Unfinished({ audit, call }: CallProps): VNode {
  const { attempt } = call;
  const steps = listSteps(call.events);
  const written = <Steps key={call.seq} steps={steps} peers={namePeers(audit, call.attempt)} open={attempt.running} />;
  if (attempt.running) return written;
  return (
    <>
      <Failure audit={audit} attempt={attempt} />
      {(attempt.partial_text || steps.length > 0) && (
        <Disclosure summary="What it had written">
          {() => (attempt.partial_text ? <Markdown text={attempt.partial_text} /> : written)}
        </Disclosure>
      )}
    </>
  );
}

function CallTime({ attempt, ticking }: { attempt: Attempt; ticking: boolean }): VNode {
  const elapsed = useElapsed(attempt.started_at, ticking && attempt.running === true);
  if (attempt.running) return <span>{ticking ? duration(elapsed) : "unfinished"}</span>;
  return <span>{describeDuration(attempt)}</span>;
}

/** `standing` is the seat's last answer, to show beneath a later call that has none. */
export function SeatCard(props: {
  run: Run;
  seat: AuditSeat;
  call: JournalCall | undefined;
  standing?: JournalCall;
}): VNode {
  const { run, seat, call, standing } = props;
  const { audit } = run;
  const answered = call?.attempt.ok ? call : standing;
  const model = call?.attempt.model ?? seat.model;
  return (
    <section class={`card ${pickColour(audit, seat)}`} aria-label={seat.label} aria-busy={call?.attempt.running}>
      <header>
        <h3>
          <SeatName audit={audit} seat={seat} />
        </h3>
        {answered?.attempt.text && <CopyButton text={answered.attempt.text} />}
        <p class="facts">
          {call && <span>{nameCall(audit, call)}</span>}
          {call && <CallTime attempt={call.attempt} ticking={run.ticking} />}
          {model && <span>{printable(model)}</span>}
        </p>
      </header>
      {!call && <p class="aside">{audit.status === "running" ? "Not asked yet." : "Not asked."}</p>}
      {call && !call.attempt.ok && <Unfinished audit={audit} call={call} />}
      {answered && answered !== call && <p class="divider">Its answer in {nameCall(audit, answered)}</p>}
      {answered && <Answer audit={audit} call={answered} />}
    </section>
  );
}
