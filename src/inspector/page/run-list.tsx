import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { printable } from "../../base/text.js";
import { statusSchema } from "../../runs/audit.js";
import { type ListedRun, MAX_LISTED_RUNS } from "../messages.js";
import { useRunList } from "./live.js";
import { ProblemNote, StatusBadge, When } from "./parts.js";
import { linkTo } from "./route.js";

const PAGE_SIZE = 50;

function RunLink({ run, isCurrent }: { run: ListedRun; isCurrent: boolean }): VNode {
  return (
    <a href={linkTo(run.id)} aria-current={isCurrent ? "page" : undefined}>
      <span class="question">{printable(run.question)}</span>
      <span class="facts">
        <StatusBadge status={run.status} />
        {run.kind !== "consultation" && <span class="tag">{run.kind}</span>}
        <When at={run.started_at} />
      </span>
    </a>
  );
}

/** "/" goes to the search, and the arrow keys move between it and the runs. */
function handleListKey(event: KeyboardEvent, pane: HTMLElement): void {
  const stops = [...pane.querySelectorAll<HTMLElement>("input, a")];
  const at = stops.findIndex((stop) => stop.matches(":focus"));
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = event.key === "/" && at !== 0 ? stops[0] : step && at >= 0 && stops[at + step];
  if (!next || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  next.focus();
}

export function RunListPane(props: { current: string | undefined; onNewest(id: string | undefined): void }): VNode {
  const [search, setSearch] = useState("");
  const [status, setStatus] = useState("");
  const [limit, setLimit] = useState(PAGE_SIZE);
  const filters = Object.entries({ words: search.trim(), status }).filter(([, value]) => value);
  const { list, problem } = useRunList(new URLSearchParams([...filters, ["limit", String(limit)]]).toString());
  const pane = useRef<HTMLElement>(null);

  useEffect(() => list && props.onNewest(list.runs[0]?.id), [list]);
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => void (pane.current && handleListKey(event, pane.current));
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <nav class="runs" aria-label="Runs" ref={pane}>
      <search>
        <input
          type="search"
          aria-label="Search questions and answers"
          placeholder="Search  /"
          maxLength={200}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
        <select aria-label="Status" onChange={({ currentTarget }) => setStatus(currentTarget.value)}>
          <option value="">any status</option>
          {statusSchema.options.map((option) => (
            <option>{option}</option>
          ))}
        </select>
      </search>
      <div class="scroller">
        {problem && <ProblemNote problem={problem} />}
        <ul>
          {list?.runs.map((run) => (
            <li key={run.id}>
              <RunLink run={run} isCurrent={run.id === props.current} />
            </li>
          ))}
        </ul>
        {list?.runs.length === 0 && <p class="aside">{filters.length > 0 ? "No run matches." : "No runs yet."}</p>}
        {list?.more && limit >= MAX_LISTED_RUNS && <p class="aside">Search to find older runs.</p>}
        {list?.more && limit < MAX_LISTED_RUNS && (
          <button type="button" class="quiet" onClick={() => setLimit(limit + PAGE_SIZE)}>
            Show older runs
          </button>
        )}
        {list?.warnings.map((warning) => (
          <p class="callout warn">{warning}</p>
        ))}
      </div>
    </nav>
  );
}
