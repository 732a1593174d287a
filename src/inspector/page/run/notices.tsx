import type { VNode } from "preact";
import { counted } from "../../../base/text.js";
import type { Block, Line } from "../../../report/document.js";
import { composeFailures, describeAbsentDefaults, describeWarnings } from "../../../report/failure-lines.js";
import { Disclosure, Panel } from "../parts.js";
import { ReportLine } from "./outcome.js";
import type { Run } from "./run.js";

const OPEN_WARNINGS = 2;

/** Who failed, the fix, and the command that finishes the run. */
export function Failures({ run: { audit, report } }: { run: Run }): VNode | null {
  const renderLine = (line: Line): VNode => (
    <p>
      <ReportLine audit={audit} line={line} />
    </p>
  );
  const renderBlock = (block: Block): VNode[] => {
    if (block.type === "list") return block.items.map((item) => <div class="failure">{item.map(renderLine)}</div>);
    return block.type === "paragraph" ? [renderLine(block.line)] : [];
  };
  const content = [...describeAbsentDefaults(report), ...composeFailures(report)].flatMap(renderBlock);
  return content.length === 0 ? null : (
    <Panel title="Failures" class="bad">
      {content}
    </Panel>
  );
}

export function Warnings({ run: { audit, report } }: { run: Run }): VNode | null {
  const warnings = describeWarnings(report).map((line) => (
    <li>
      <ReportLine audit={audit} line={line} />
    </li>
  ));
  if (warnings.length === 0) return null;
  const folded = warnings.length > OPEN_WARNINGS ? warnings.splice(1) : [];
  return (
    <Panel title="Warnings" class="warn">
      <ul class="report-lines">{warnings}</ul>
      {folded.length > 0 && (
        <Disclosure summary={counted(folded.length, "more warning")}>
          {() => <ul class="report-lines">{folded}</ul>}
        </Disclosure>
      )}
    </Panel>
  );
}
