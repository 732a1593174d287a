import type { VNode } from "preact";
import { counted, printable } from "../../../base/text.js";
import { describeMaterial } from "../../../report/material-lines.js";
import { hasParts } from "../../../runs/call-name.js";
import { MarkedText } from "../marked-text.js";
import { Panel } from "../parts.js";
import type { Run } from "./run.js";

function Words({ title, text }: { title: string; text: string | undefined }): VNode | null {
  if (!text) return null;
  return (
    <Panel title={title}>
      <p class="verbatim">
        <MarkedText text={text} />
      </p>
    </Panel>
  );
}

function bulleted(items: string | string[] | undefined): string | undefined {
  return Array.isArray(items) ? items.map((item) => `• ${item}`).join("\n") : items;
}

export function Request({ run: { audit, report } }: { run: Run }): VNode {
  const { context, constraints, choices, language, output_schema } = audit.request ?? {};
  const { review, gate } = audit;
  const settings = [
    review?.base && `Base: ${review.base}`,
    review?.head && `Head: ${review.head}`,
    review?.pull_request && `Pull request: ${review.pull_request.url}`,
    gate?.fail_on && `Gate: fails on a finding that is ${gate.fail_on} or worse`,
    (review || audit.kind === "consultation") &&
      `${counted(audit.planned_rounds, "round")}, with a quorum of ${audit.quorum}`,
    audit.blind && "Blind: no seat was told which first answer was its own",
    audit.table && `Table: ${audit.table}`,
    audit.effort && `Effort: ${audit.effort}`,
    language && `Language: ${language}`,
    audit.workspace && `Workspace: ${audit.workspace}`,
    audit.config_path && `Config: ${audit.config_path}`,
  ].flatMap((setting) => setting || []);
  return (
    <>
      <Words title={review ? "Change" : "Question"} text={audit.question} />
      <Words title="Focus" text={review?.focus} />
      <Words title="Context" text={context} />
      <Words title="Constraints" text={bulleted(constraints)} />
      <Words title="Choices" text={bulleted(choices)} />
      <Words title="Output schema" text={output_schema && JSON.stringify(output_schema, null, 2)} />
      {audit.files.length > 0 && (
        <Panel title="Files sent" class="wide">
          <table class="ledger">
            <tbody>
              {audit.files.map(({ path, kind, bytes, sha256, ...file }) => (
                <tr>
                  <th scope="row">{printable(path)}</th>
                  <td>{"part" in file && hasParts(audit.review) ? `${kind}, part ${file.part}` : kind}</td>
                  <td class="right">{counted(bytes, "byte")}</td>
                  <td class="right id" title={`SHA-256 ${sha256}`}>
                    {sha256.slice(0, 12)}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </Panel>
      )}
      <Words title="Masked or left out" text={bulleted(describeMaterial(report.run))} />
      <Words title="Metadata" text={audit.metadata && JSON.stringify(audit.metadata, null, 2)} />
      <Words title="Settings" text={bulleted(settings)} />
    </>
  );
}
