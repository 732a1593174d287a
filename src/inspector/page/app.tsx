import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { RunUpdate } from "../messages.js";
import { useJournal } from "./live.js";
import { Masthead } from "./masthead.js";
import { ProblemNote } from "./parts.js";
import { linkTo, useRoute } from "./route.js";
import { RunPage } from "./run/run-page.js";
import { RunListPane } from "./run-list.js";

function LiveRun({ id, tab }: { id: string; tab: string | undefined }): VNode {
  const { journal, problem } = useJournal(id);
  return (
    <>
      {problem && <ProblemNote problem={problem} />}
      {journal && <RunPage journal={journal} tab={tab} source={problem ? "stale" : "live"} />}
    </>
  );
}

function Welcome(): VNode {
  return (
    <div class="welcome">
      <h1>No runs yet</h1>
      <p>Ask the table from a terminal, and watch the answers arrive here.</p>
      <pre>superbrain consult "Is this change safe to ship?" --diff</pre>
      <p>
        No account at hand? Try <code>superbrain demo</code>.
      </p>
    </div>
  );
}

function focusRun(): void {
  document.querySelector("main")?.focus();
}

export function Inspector(): VNode {
  const route = useRoute();
  // Shown while the address names no run. Null when there is none.
  const [newest, setNewest] = useState<string | null>();
  const id = route.id ?? newest ?? undefined;
  // After a run is opened, the keys scroll it and Tab goes on from it.
  useLayoutEffect(() => {
    if (route.id && !document.activeElement?.closest("main")) focusRun();
  }, [route.id]);
  return (
    <div class={route.id ? "inspector reading" : "inspector"}>
      <button type="button" class="skip" onClick={focusRun}>
        Skip to the run
      </button>
      <aside>
        <Masthead />
        <RunListPane current={id} onNewest={setNewest} onOpen={focusRun} />
      </aside>
      <main key={id} tabIndex={-1}>
        <a class="back" href={linkTo()}>
          ← All runs
        </a>
        {id ? <LiveRun id={id} tab={route.tab} /> : newest === null && <Welcome />}
      </main>
    </div>
  );
}

export function SharedRun({ journal }: { journal: RunUpdate }): VNode {
  return (
    <div class="shared">
      <Masthead />
      <main>
        <RunPage journal={journal} tab={useRoute().tab} source="file" />
      </main>
    </div>
  );
}
