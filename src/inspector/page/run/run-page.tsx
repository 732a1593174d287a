import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { clip } from "../../../base/text.js";
import type { RunUpdate } from "../../messages.js";
import { Findings } from "../review/findings.js";
import { linkTo } from "../route.js";
import { Answers } from "./answers.js";
import { Changes } from "./changes.js";
import { Heading } from "./heading.js";
import { Prompts } from "./prompts.js";
import { Request } from "./request.js";
import { buildRun, type Run, type RunSource } from "./run.js";
import { Seats } from "./seats.js";
import { Timeline } from "./timeline.js";
import { Work } from "./work.js";

type Tab = [name: string, View: (props: { run: Run }) => VNode];

function listTabs({ audit }: Run): [Tab, ...Tab[]] {
  const common: Tab[] = [
    ["timeline", Timeline],
    ["prompts", Prompts],
    ["request", Request],
  ];
  if (audit.kind === "review") return [["findings", Findings], ["replies", Seats], ...common];
  if (audit.kind !== "consultation") return [["activity", Work], ...common];
  const changes: Tab[] = audit.planned_rounds > 1 ? [["changes", Changes]] : [];
  return [["answers", Answers], ...changes, ...common];
}

export function RunPage(props: { journal: RunUpdate; tab: string | undefined; source: RunSource }): VNode | null {
  const run = useMemo(() => buildRun(props.journal, props.source), [props.journal, props.source]);
  const question = run?.audit.question;
  useEffect(() => {
    if (question) document.title = `${clip(question, 60)} · SuperBrain`;
  }, [question]);
  if (!run) return null;

  const tabs = listTabs(run);
  const [current, View] = tabs.find(([name]) => name === props.tab) ?? tabs[0];
  return (
    <article class={run.ticking ? "run ticking" : "run"}>
      <Heading run={run} />
      <nav class="tabs" aria-label="Views">
        {tabs.map(([name]) => (
          <a href={linkTo(run.audit.id, name)} aria-current={name === current ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <View run={run} />
    </article>
  );
}
