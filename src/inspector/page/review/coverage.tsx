import type { VNode } from "preact";
import { counted, printableLine } from "../../../base/text.js";
import type { Audit } from "../../../runs/audit.js";
import { Disclosure, Panel } from "../parts.js";

const OPEN_FILES = 8;

function Files({ title, items }: { title: string; items: { path: string; note?: string }[] }): VNode | null {
  if (items.length === 0) return null;
  const renderList = (): VNode => (
    <ul class="report-lines">
      {items.map(({ path, note }) => (
        <li>
          <code>{printableLine(path)}</code> <span class="aside">{printableLine(note ?? "")}</span>
        </li>
      ))}
    </ul>
  );
  return (
    <Disclosure summary={`${counted(items.length, "file")} ${title}`} startsOpen={items.length <= OPEN_FILES}>
      {renderList}
    </Disclosure>
  );
}

export function Coverage({ audit: { coverage, review } }: { audit: Audit }): VNode {
  const parts = review?.parts ?? [];
  const nameParts = (path: string): string | undefined =>
    parts.length > 1
      ? parts.flatMap((paths, index) => (paths.includes(path) ? `part ${index + 1}` : [])).join(", ")
      : undefined;
  return (
    <Panel title="Coverage">
      <Files
        title="not reviewed"
        items={coverage?.not_reviewed.map(({ path, reason }) => ({ path, note: reason })) ?? []}
      />
      <Files title="reviewed" items={coverage?.reviewed.map((path) => ({ path, note: nameParts(path) })) ?? []} />
    </Panel>
  );
}
