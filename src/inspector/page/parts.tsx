import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Status } from "../../runs/audit.js";
import type { Problem } from "../messages.js";

const THIS_YEAR = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const ANOTHER_YEAR = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

export function When({ at }: { at: string }): VNode {
  const time = new Date(at);
  const format = time.getFullYear() === new Date().getFullYear() ? THIS_YEAR : ANOTHER_YEAR;
  return (
    <time dateTime={at} title={time.toLocaleString()}>
      {Number.isNaN(time.getTime()) ? at : format.format(time)}
    </time>
  );
}

export function StatusBadge({ status }: { status: Status }): VNode {
  return <span class={`status ${status}`}>{status}</span>;
}

export function ProblemNote({ problem }: { problem: Problem }): VNode {
  return (
    <p class="callout bad" role="alert">
      <strong>{problem.message}</strong> {problem.hint}
    </p>
  );
}

export function Panel(props: { title: string; class?: string; children: ComponentChildren }): VNode {
  return (
    <section class={`panel ${props.class ?? ""}`} aria-label={props.title}>
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

/** Its content is built only once it has been opened: a run may hold thousands of long tool results. */
export function Disclosure(props: {
  summary: ComponentChildren;
  class?: string;
  startsOpen?: boolean;
  children: () => ComponentChildren;
}): VNode {
  const [open, setOpen] = useState(props.startsOpen ?? false);
  return (
    <details class={props.class} open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{props.summary}</summary>
      {open && props.children()}
    </details>
  );
}

/** Holds something that may be wider than the page. */
export function Scroller({ children }: { children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari's keyboard can scroll only what can have the focus
    <div class="sideways" tabIndex={0}>
      {children}
    </div>
  );
}

export function Choice<Value>(props: {
  label: string;
  options: [Value, ComponentChildren][];
  value: Value;
  onChoose(value: Value): void;
}): VNode {
  return (
    <fieldset class="choice" aria-label={props.label}>
      {props.options.map(([value, name]) => (
        <button type="button" aria-pressed={value === props.value} onClick={() => props.onChoose(value)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

export function CopyButton({ text }: { text: string }): VNode {
  const [outcome, setOutcome] = useState<string>();
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      setOutcome("Not allowed");
    }
  };
  return (
    <button type="button" class="quiet" aria-live="polite" onClick={copy} onBlur={() => setOutcome(undefined)}>
      {outcome ?? "Copy"}
    </button>
  );
}
