import { printable } from "../base/text.js";
import type { Audit } from "../runs/audit.js";
import { answersWithin } from "./answers.js";
import { bounded, failures, footer, headline, inline, materialNotes, notes, section, warnings } from "./outcome.js";
import { changes, dissent, positions, ranking, split } from "./views.js";

/** Hosts cut a command's output at about 25,000 tokens or 30,000 characters. */
export const DIGEST_LIMIT = 24_000;
const HEADINGS_ROOM = 200;

/** The result in Markdown. It is computed from the record alone, and says only what the seats said. */
export function renderDigest(audit: Audit): string {
  const top = [headline(audit), ...notes(audit)];
  // While seats are still answering, part of a result would read as the whole, and a host would read it twice.
  if (audit.status === "running") return `${printable([...top, ...failures(audit)].join("\n\n"))}\n`;

  const views =
    audit.kind === "consultation" ? [positions, split, changes, dissent, ranking].flatMap((view) => view(audit)) : [];
  const before = [...top, ...views, ...warnings(audit)];
  const material = bounded(
    materialNotes(audit).map((note) => `- ${inline(note, 160)}`),
    8,
  );
  const after = [...failures(audit), ...section("Material", material), footer(audit)];
  const { synthesis, finals } = answersWithin(
    audit,
    DIGEST_LIMIT - HEADINGS_ROOM - [...before, ...after].join("\n\n").length,
  );
  const answers = [
    ...section("Synthesis", synthesis),
    ...section("Final answers", finals.length > 0 ? [finals.join("\n\n")] : []),
  ];
  return `${printable([...before, ...answers, ...after].join("\n\n"))}\n`;
}
