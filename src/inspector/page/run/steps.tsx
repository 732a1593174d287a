import type { VNode } from "preact";
import { clip, oneLine, printable } from "../../../base/text.js";
import type { CallStep, RequestStep, ToolStep } from "../../data/steps.js";
import { Markdown } from "../markdown.js";
import { MarkedText, type PeerNames } from "../marked-text.js";
import { Disclosure } from "../parts.js";

export const FILE_VERBS = { add: "added", update: "changed", delete: "deleted" };

function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");
}

function Block({ title, text }: { title: string; text: string | undefined }): VNode | null {
  if (!text) return null;
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <pre>
        <MarkedText text={text} />
      </pre>
    </figure>
  );
}

/** Field by field, so that a file's new text reads as text and not as one JSON string. */
function Fields({ title, value }: { title: string; value: unknown }): VNode {
  const fields: [string, unknown][] = typeof value === "object" && value ? Object.entries(value) : [[title, value]];
  return (
    <>
      {fields.map(([name, field]) => (
        <Block title={name} text={asText(field)} />
      ))}
    </>
  );
}

/** A tool's first text argument is usually what it acts on: a path, a pattern or a command. */
function describeSubject({ command, input }: ToolStep): string {
  const values: unknown[] = typeof input === "object" && input ? Object.values(input) : [input];
  return command?.command ?? values.find((value) => typeof value === "string") ?? "";
}

function renderOutcome({ command, result }: ToolStep, open: boolean): VNode {
  if (command?.exit_code === null) return <span class="tag bad">no exit code</span>;
  if (command) return <span class={command.exit_code === 0 ? "tag good" : "tag bad"}>exit {command.exit_code}</span>;
  if (result) return result.is_error ? <span class="tag bad">failed</span> : <span class="tag good">done</span>;
  return <span class="tag">{open ? "running" : "no result"}</span>;
}

function Tool({ step, open }: { step: ToolStep; open: boolean }): VNode {
  const summary = (
    <>
      <strong>{printable(step.name)}</strong>
      <code>{printable(clip(oneLine(describeSubject(step)), 300))}</code>
      {renderOutcome(step, open)}
    </>
  );
  return (
    <Disclosure class="step" summary={summary}>
      {() => (
        <>
          <Fields title="input" value={step.input ?? step.command?.command} />
          <Block title="output" text={step.command?.output || step.result?.output || step.outputSoFar} />
        </>
      )}
    </Disclosure>
  );
}

function RequestRow({ step, open }: { step: RequestStep; open: boolean }): VNode {
  const summary = (
    <>
      <strong>{step.kind}</strong>
      <code>{printable(step.summary)}</code>
      <span class={step.outcome ? "tag" : "tag warn"}>
        {printable(clip(step.outcome ?? (open ? "waiting" : "unanswered"), 40))}
      </span>
    </>
  );
  return (
    <Disclosure class="step" summary={summary}>
      {() => (
        <>
          <Fields title="detail" value={step.detail ?? step.summary} />
          <Block title="outcome" text={step.outcome} />
        </>
      )}
    </Disclosure>
  );
}

function shown(step: CallStep, open: boolean, peers: PeerNames | undefined): VNode {
  switch (step.type) {
    case "text":
      return <Markdown text={step.text} peers={peers} />;
    case "reasoning":
      return <Disclosure summary="Reasoning">{() => <Markdown text={step.text} peers={peers} />}</Disclosure>;
    case "tool":
      return <Tool step={step} open={open} />;
    case "request":
      return <RequestRow step={step} open={open} />;
    case "file_change":
      return (
        <p class="file">
          <span class={`tag ${step.kind}`}>{FILE_VERBS[step.kind]}</span> <code>{printable(step.path)}</code>
        </p>
      );
    case "steered":
      return (
        <p class="callout">
          <strong>Steered:</strong> {printable(step.text)}
        </p>
      );
    case "notice":
      return <p class="aside">{printable(step.message)}</p>;
  }
}

/** `open` says that more may follow. */
export function Steps({ steps, open = false, peers }: { steps: CallStep[]; open?: boolean; peers?: PeerNames }): VNode {
  const blocked = steps.some((step) => step.type === "request" && step.outcome === undefined);
  return (
    <div class="steps">
      {steps.map((step) => shown(step, open, peers))}
      {open && <p class="writing">{blocked ? "Waiting for a reply" : "Working"}</p>}
    </div>
  );
}
