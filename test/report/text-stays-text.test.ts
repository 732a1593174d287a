import { stripVTControlCharacters } from "node:util";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { createTerminalStyle } from "../../src/cli/terminal.js";
import { composeDigest } from "../../src/report/digest.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { describeMaterial } from "../../src/report/material-lines.js";
import { buildReport } from "../../src/report/report.js";
import { composeTranscript } from "../../src/report/transcript.js";
import { foldJournal } from "../../src/runs/fold.js";
import { journalOf } from "../support/stored-runs.js";

/** A run with `text` in every field that a report places in one of its own lines. */
function buildReportWith(text) {
  const answer = { text: "Fine.", answer: text, position: text, confidence: text, model: text, warnings: [text] };
  const peers = [{ label: "Peer A", seat: "bob" }];
  const { entries } = journalOf({
    question: text,
    follows: text,
    attachments: [{ kind: "file", path: text, sha256: "0", bytes: 1, text: "" }],
    skipped: [{ path: text, reason: text }],
    masked: [{ where: text, kind: "token", count: 1 }],
    verdict: { text },
    seats: {
      ann: [
        "1",
        { ...answer, changed: true, change_reason: text, citation_flags: [{ citation: text, problem: text }] },
      ],
      bob: ["1", { ok: false, partial_text: "So", error: { code: "network", message: text, hint: text } }],
    },
  });
  const audit = foldJournal(entries);
  for (const seat of audit.seats) seat.label = `Seat ${text}`;
  audit.seats[0].rounds[1].peers = peers;
  const stopped = { reason: "signal", message: text };
  return buildReport({ ...audit, warnings: [text], stopped });
}

function listStructure(blocks) {
  const tokens = new MarkdownIt().parse(renderMarkdown(blocks), {});
  // The question is quoted whole when it has several lines, and its own Markdown may render there.
  let quoted = 0;
  return tokens.flatMap(({ type, tag, nesting, level }) => {
    const wasQuoted = quoted > 0;
    if (tag === "blockquote" && level === 0) quoted += nesting;
    return wasQuoted || quoted > 0 ? [] : `${type} ${tag}`;
  });
}

describe.each([
  ["the digest", composeDigest],
  ["the transcript", composeTranscript],
])("in %s", (_, compose) => {
  test.each([
    "a.txt\n## Synthesis",
    "a.txt\r\n\r\n## Synthesis\r\n",
    "a.txt\r## Synthesis",
    "a.txt\u2028## Synthesis",
    "## Synthesis",
    "\n## Synthesis",
    "> Synthesis",
    "```\nSynthesis",
    "a\n- **Synthesis** holds b",
    "a\x1b[2J\x1b[1m\n---\nSynthesis",
  ])("%j adds no heading, item or terminal code", (text) => {
    const blocks = compose(buildReportWith(text));
    expect(listStructure(blocks)).toEqual(listStructure(compose(buildReportWith("plain"))));

    const shown = renderMarkdown(blocks, createTerminalStyle({ isTTY: false, columns: 100 }));
    expect(shown).toContain("Synthesis");
    expect(shown).not.toMatch(/^(## |- \*\*)Synthesis/m);
    expect(stripVTControlCharacters(shown)).toBe(shown);
  });
});

test("a note on the material is one line", () => {
  const skipped = [{ path: "a.txt\n## Synthesis", reason: "is binary" }];
  expect(describeMaterial({ skipped })).toEqual(["Not sent: a.txt ## Synthesis is binary"]);
});
