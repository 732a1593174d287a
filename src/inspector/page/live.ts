import { useEffect, useRef, useState } from "preact/hooks";
import {
  type Problem,
  problemSchema,
  type RunListUpdate,
  type RunUpdate,
  runListSchema,
  runUpdateSchema,
} from "../messages.js";

const LIST_POLL_MS = 1500;
const TYPING_MS = 120;

const UNREACHABLE: Problem = {
  message: "The inspector is not responding.",
  hint: "If it was stopped, run superbrain ui and open the new address.",
};

/** A hidden tab closes its connection, since a browser allows only six connections to it. */
function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const follow = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", follow);
    return () => document.removeEventListener("visibilitychange", follow);
  }, []);
  return visible;
}

/** A run's whole journal, kept up to date. Give the calling component the id as its key. */
export function useJournal(id: string): { journal?: RunUpdate; problem?: Problem } {
  const [journal, setJournal] = useState<RunUpdate>();
  const [problem, setProblem] = useState<Problem>();
  const lastSeq = useRef(0);
  const visible = useVisible();
  useEffect(() => {
    if (!visible) return;
    // After a broken connection the browser asks again by itself, and names the last sequence number that it got.
    const source = new EventSource(`api/runs/${id}/events?after=${lastSeq.current}`);
    source.addEventListener("update", ({ data, lastEventId }) => {
      const update = runUpdateSchema.parse(JSON.parse(data));
      lastSeq.current = Number(lastEventId);
      setJournal((known) => ({ ...update, entries: [...(known?.entries ?? []), ...update.entries] }));
      setProblem(undefined);
    });
    source.addEventListener("problem", ({ data }) => {
      source.close();
      setProblem(problemSchema.parse(JSON.parse(data)));
    });
    source.addEventListener("error", () => setProblem(UNREACHABLE));
    return () => source.close();
  }, [id, visible]);
  return { journal, problem };
}

export function useRunList(query: string): { list?: RunListUpdate; problem?: Problem } {
  const [state, setState] = useState<{ list?: RunListUpdate; problem?: Problem }>({});
  const visible = useVisible();
  useEffect(() => {
    if (!visible) return;
    const outdated = new AbortController();
    const poll = async (): Promise<void> => {
      const next = await fetch(`api/runs?${query}`, { signal: outdated.signal })
        .then(async (response) => {
          const body: unknown = await response.json();
          return response.ok ? { list: runListSchema.parse(body) } : { problem: problemSchema.parse(body) };
        })
        .catch(() => ({ problem: UNREACHABLE }));
      if (outdated.signal.aborted) return;
      setState(({ list }) => ({ list, ...next }));
      timer = setTimeout(poll, LIST_POLL_MS);
    };
    let timer = setTimeout(poll, query.includes("words=") ? TYPING_MS : 0);
    return () => {
      outdated.abort();
      clearTimeout(timer);
    };
  }, [query, visible]);
  return state;
}

/** Milliseconds since `at`, counting up while `ticking`. */
export function useElapsed(at: string, ticking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setNow(Date.now()), 200);
    return () => clearInterval(timer);
  }, [ticking]);
  return ticking ? Math.max(0, now - Date.parse(at)) : 0;
}
