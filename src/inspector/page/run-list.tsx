import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { printable } from "../../base/text.js";
import { statusSchema } from "../../runs/audit.js";
import { matchAnyWord, splitSearch } from "../data/search-words.js";
import { type ListedRun, MAX_LISTED_RUNS } from "../messages.js";
import { useRunList } from "./live.js";
import { ProblemNote, StatusBadge, When } from "./parts.js";
import { linkTo, useSetting } from "./route.js";

const PAGE_SIZE = 50;

function Matches({ text, search }: { text: string; search: string }): VNode {
  const words = splitSearch(search);
  const pieces = words.length > 0 ? printable(text).split(matchAnyWord(words)) : [printable(text)];
  return <>{pieces.map((piece, index) => (index % 2 === 1 ? <mark>{piece}</mark> : piece))}</>;
}

function RunLink(props: { run: ListedRun; search: string; isCurrent: boolean; onOpen(): void }): VNode {
  const { run, search } = props;
  return (
    <a href={linkTo(run.id)} aria-current={props.isCurrent ? "page" : undefined} onClick={props.onOpen}>
      <span class="question">
        <Matches text={run.question} search={search} />
      </span>
      {run.snippet && (
        <span class="snippet">
          <Matches text={run.snippet} search={search} />
        </span>
      )}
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

export function RunListPane(props: {
  current: string | undefined;
  /** Null when there are no runs at all. */
  onNewest(id: string | null): void;
  onOpen(): void;
}): VNode {
  const [search = "", setSearch] = useSetting("words");
  const [status = "", setStatus] = useSetting("status");
  const [limit, setLimit] = useState(PAGE_SIZE);
  const filters = Object.entries({ words: search.trim(), status }).filter(([, value]) => value);
  const { list, problem } = useRunList(new URLSearchParams([...filters, ["limit", String(limit)]]).toString());
  const pane = useRef<HTMLElement>(null);

  useEffect(() => {
    const newest = list?.runs[0]?.id;
    if (list && (newest || filters.length === 0)) props.onNewest(newest ?? null);
  }, [list]);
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
          aria-label="Search questions, answers and ids"
          placeholder="Search  /"
          maxLength={200}
          value={search}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
        <select aria-label="Status" value={status} onChange={({ currentTarget }) => setStatus(currentTarget.value)}>
          <option value="">any status</option>
          {statusSchema.options.map((option) => (
            <option value={option}>{option}</option>
          ))}
        </select>
      </search>
      <div class="scroller">
        {problem && <ProblemNote problem={problem} />}
        <ul>
          {list?.runs.map((run) => (
            <li key={run.id}>
              <RunLink run={run} search={search} isCurrent={run.id === props.current} onOpen={props.onOpen} />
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
