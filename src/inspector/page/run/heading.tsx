import type { VNode } from "preact";
import { clip, duration, printable } from "../../../base/text.js";
import { useElapsed } from "../live.js";
import { StatusBadge, When } from "../parts.js";
import { linkTo } from "../route.js";
import type { Run } from "./run.js";

const TITLE_CHARS = 280;

function Clock({ run }: { run: Run }): VNode {
  return <span>{duration(run.audit.duration_ms + useElapsed(run.lastEntryAt, run.ticking))}</span>;
}

export function Heading({ run }: { run: Run }): VNode {
  const { audit, findings, source } = run;
  const { follows } = audit;
  return (
    <header class="heading">
      <p class="headline" role="status">
        <StatusBadge status={audit.status} />
        {audit.kind === "consultation" ? findings.headline : <span class="tag">{audit.kind}</span>}
      </p>
      <h1>{printable(clip(audit.question, TITLE_CHARS))}</h1>
      <p class="facts">
        <When at={audit.started_at} />
        <Clock run={run} />
        <span class="id">{audit.id}</span>
        {follows && <span>follows {source === "file" ? follows : <a href={linkTo(follows)}>{follows}</a>}</span>}
        {audit.question.length > TITLE_CHARS && <a href={linkTo(audit.id, "request")}>the whole question</a>}
        {source === "file" && audit.status === "running" && <strong>saved before the run ended</strong>}
      </p>
      {findings.notes.map(({ lead, text }) => (
        <p class="note">
          <strong>{lead}</strong>
          {text}
        </p>
      ))}
    </header>
  );
}
