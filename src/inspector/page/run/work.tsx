import type { VNode } from "preact";
import { counted, printable } from "../../../base/text.js";
import { listSteps } from "../../data/steps.js";
import { Markdown } from "../markdown.js";
import { CopyButton, Panel } from "../parts.js";
import { Warnings } from "./notices.js";
import { Decision } from "./outcome.js";
import type { Run } from "./run.js";
import { Failure } from "./seat-card.js";
import { SeatName } from "./seat-name.js";
import { FILE_VERBS, Steps } from "./steps.js";

/** A thread's turn or an agent's task: one seat, and everything that it did. */
export function Work({ run }: { run: Run }): VNode {
  const { audit, calls } = run;
  const call = calls.at(-1);
  if (!call) return <p class="aside">No call was made.</p>;
  const { attempt, seat } = call;
  const steps = listSteps(call.events);
  const last = steps.at(-1);
  const ending = attempt.text ?? attempt.partial_text;
  // The answer has a panel of its own, and what was streamed of it may lack its last line.
  if (last?.type === "text" && ending?.includes(last.text.trim())) steps.pop();

  const tools = steps.filter((step) => step.type === "tool");
  const files = new Map<string, keyof typeof FILE_VERBS>();
  for (const { path, kind } of steps.filter((step) => step.type === "file_change"))
    files.set(path, kind === "update" ? (files.get(path) ?? kind) : kind);
  const model = attempt.model ?? seat.model;

  return (
    <div class="work">
      <div class="stack">
        <Failure audit={audit} attempt={attempt} />
        <Warnings run={run} />
        {ending && (
          <Panel title={attempt.ok ? "Answer" : "What it had written"}>
            <CopyButton text={ending} />
            <Markdown text={ending} />
          </Panel>
        )}
        {(steps.length > 0 || attempt.running) && (
          <Panel title="Steps">
            <Steps steps={steps} open={attempt.running} />
          </Panel>
        )}
        <Decision audit={audit} />
      </div>
      <div class="stack">
        <Panel title={audit.kind === "thread" ? "Thread" : "Agent"}>
          <SeatName audit={audit} seat={seat} />
          <p class="facts">
            <span>{seat.id}</span>
            {model && <span>{printable(model)}</span>}
          </p>
          <p class="facts">
            <span>{counted(tools.length, "tool call")}</span>
            <span>{counted(tools.filter(({ command }) => command).length, "command")}</span>
          </p>
        </Panel>
        <Panel title="File changes">
          {files.size === 0 && <p class="aside">None reported.</p>}
          {[...files].map(([path, kind]) => (
            <p class="file">
              <span class={`tag ${kind}`}>{FILE_VERBS[kind]}</span> <code>{printable(path)}</code>
            </p>
          ))}
        </Panel>
      </div>
    </div>
  );
}
