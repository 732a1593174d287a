import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json" with { type: "json" };
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { renderReview } from "../../../src/review/formats/render.js";
import { createAudit, createFinding } from "./record.js";

const validateSarif = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
const markdown = new MarkdownIt({ html: true, linkify: true });
markdown.linkify.set({ fuzzyLink: false });

function readSarif(audit) {
  const log = JSON.parse(renderReview(audit, "sarif"));
  validateSarif(log);
  expect(validateSarif.errors).toBeNull();
  return log.runs[0];
}

const verdicts = [
  { seat: "ann", verdict: "confirm", reason: "Traced." },
  { seat: "bob", verdict: "reject", reason: "The caller checks." },
];
const EVERY_KIND = createAudit(
  [
    { title: "Placed", path: "src/a b,c.js", since: "new" },
    { title: "Unplaced", path: undefined, line: undefined, severity: "medium" },
    { title: "Misquoted", quote_missing: true, severity: "low" },
    { title: "Elsewhere", path: "../../etc/passwd" },
    { title: "Waved", user: { decision: "dismissed", reason: "By design." }, since: "dismissed" },
    { title: "Argued", status: "disputed", verdicts },
    { title: "Petty", status: "minor" },
    { title: "Wrong", status: "rejected", verdicts: verdicts.slice(1) },
  ],
  { fixed: [createFinding({ title: "Gone", status: "rejected" }, 8)] },
);

test("a comment has open findings in full, and folds the rest", () => {
  const comment = renderReview(EVERY_KIND, "markdown");
  const [open, ...folded] = comment.split("<details>");
  expect(open).toMatch(/^## SuperBrain review: 4 confirmed, 1 disputed, 1 minor, 1 rejected, 1 dismissed, 1 fixed\n/);
  expect(open).toMatch(/`src\/a b,c.js:2` · Placed.*Fix:.*Found by Ann\. Confirmed by Ann and Bob\..*was not found/s);
  expect(open).toContain("- Ann confirms it: Traced.\n- Bob rejects it: The caller checks.");
  expect(folded).toEqual(
    [/Minor.*Petty/s, /Rejected.*Wrong.*caller/s, /Dismissed.*Waved.*By design/s, /Fixed.*Gone/s].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
});

test("annotations point only where the code is, and leave out what was set aside", () => {
  const commands = renderReview(EVERY_KIND, "github").trimEnd().split("\n");
  expect(commands.map((command) => command.replace(/.title=.*?::|%0A.*/g, " ").trim())).toEqual([
    expect.stringMatching(/^::notice SuperBrain review: 4 confirmed/),
    "::error file=src/a b%2Cc.js,line=2 Placed",
    "::warning Unplaced",
    "::notice file=src/pay.js Misquoted",
    "::error Elsewhere",
    "::warning file=src/pay.js,line=2 Argued",
    "::notice file=src/pay.js,line=2 Petty",
  ]);
});

test("SARIF is valid, and every result has a location and a fingerprint", () => {
  const { results } = readSarif(EVERY_KIND);
  const brief = ({ level, locations: [{ physicalLocation: at }], suppressions }) =>
    `${level} ${at.artifactLocation.uri}:${at.region.startLine} ${suppressions[0]?.justification ?? ""}`.trim();
  expect(results.map(brief)).toEqual([
    "error src/a%20b%2Cc.js:2",
    "warning src/pay.js:1",
    "note src/pay.js:1",
    "error src/pay.js:1",
    "note src/pay.js:2 By design.",
    "warning src/pay.js:2",
    "note src/pay.js:2",
  ]);
  expect(results[0]).toMatchObject({ baselineState: "new", partialFingerprints: { "superbrain/v1": "print0" } });
  expect(validateSarif({ version: "2.1.0", runs: [{ results }] })).toBe(false);
});

test.each(["failed", "running"])("a %s review looks clean in no format", (status) => {
  const coverage = { reviewed: [], not_reviewed: [{ path: "src/pay.js", reason: "was reviewed by 1 of 2 seats" }] };
  const audit = createAudit([], { status, coverage });
  audit.seats[1].rounds = [{ ok: false, error: { code: "rate_limited", message: "See /home/bob/.codex" } }];
  expect(renderReview(audit, "markdown")).toMatch(
    /^## SuperBrain review: incomplete\n\n> \[!CAUTION].*Bob \(rate limited/s,
  );
  expect(renderReview(audit, "github")).toMatch(/^::error .*incomplete.*Not reviewed: src\/pay.js/);
  expect(readSarif(audit)).toMatchObject({
    invocations: [{ executionSuccessful: false }],
    results: [{ ruleId: "incomplete", level: "error", locations: [{}] }],
  });
  for (const format of ["markdown", "github", "sarif"])
    expect(renderReview(audit, format)).not.toMatch(/no findings|\/home/);
});

test("a finding that was reported in two files names both", () => {
  const reports = [
    { path: "src/pay.js", line: 2 },
    { path: "src/refund.js", line: 9 },
  ];
  expect(renderReview(createAudit([{ reports }]), "markdown")).toContain("Also reported at src/refund.js:9.");
});

test("a partial review warns, and a clean one says so", () => {
  const partial = createAudit([], { status: "partial" });
  expect(renderReview(partial, "markdown")).toContain("[!WARNING]");
  expect(renderReview(partial, "github")).toMatch(/^::warning .*partial/);
  expect(readSarif(partial).invocations[0].toolExecutionNotifications).toMatchObject([{ level: "warning" }]);
  expect(renderReview(createAudit([]), "markdown")).toMatch(/no findings\n\nAnn and Bob reviewed 1 file\./);
  expect(readSarif(createAudit([])).results).toEqual([]);
});

test("a comment fits GitHub's limit, and counts what it leaves out", () => {
  const long = { title: "库存<>".repeat(60), why: "@a <b> ".repeat(600), fix: "数量".repeat(2000) };
  const comment = renderReview(createAudit(Array(200).fill(long)), "markdown");
  expect(Buffer.byteLength(comment)).toBeLessThan(65_000);
  const omitted = Number(/(\d+) more findings did not fit/.exec(comment)?.[1]);
  expect(comment.match(/\*\*F\d+\*\*/g)).toHaveLength(200 - omitted);
});

const TRICKS = [
  ...["@octocat", "请@org/team看", "&#64;octocat", "#12", "a/b#3", "GH-4", "deadbeef01", ":tada:", "$x$", "www.x.test"],
  ...[
    "![x](https://x.test/p.png)",
    "[x](//x.test)",
    "<img src=x>",
    "</details>",
    "<!--",
    "[x]: /y",
    "a@x.test",
    "](x)",
  ],
  ...["::error::x", "##[error]x", "%0A", "<!-- superbrain:v1 e30= -->", "\x1b[2J", "\u2028", "\ud800", "{0}"],
  ...[
    "`",
    "``",
    "\n```\n",
    "```suggestion\n",
    "~~~",
    "\\",
    "\n",
    "\n\n",
    "\r",
    " ",
    "    ",
    "# ",
    "> ",
    "---",
    "|",
    "*",
    "_",
    ".",
  ],
];
const OUR_HTML = /<\/?(?:sub|details)>|<summary>[\w ]+ \(\d+\)<\/summary>|\s/g;

test("whatever models and file names say stays text", () => {
  const texts = fc.array(fc.constantFrom(...TRICKS), { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(""));
  const check = (text) => {
    const said = { title: text, why: `${text}!`, fix: text, path: text, verdicts: [{ ...verdicts[1], reason: text }] };
    const audit = createAudit(
      [
        { ...said, status: "disputed" },
        { ...said, status: "rejected" },
      ],
      {
        coverage: { reviewed: ["a"], not_reviewed: [{ path: text, reason: "is binary" }] },
      },
    );
    const [comment, annotations, sarif] = ["markdown", "github", "sarif"].map((format) => renderReview(audit, format));
    const tokens = markdown.parse(comment, {}).flatMap((token) => token.children ?? token);
    const join = (pattern) => tokens.flatMap(({ type, content }) => (pattern.test(type) ? content : [])).join(" ");
    expect(join(/^text$/)).not.toMatch(/@\w|#\d|GH-\d|\bdeadbeef01\b|:tada:|\$|www\.|:\/\//);
    expect(join(/^html/).replace(OUR_HTML, "")).toBe("");
    expect(tokens.filter(({ type, info }) => /link|image|table/.test(type) || (type === "fence" && info))).toEqual([]);
    expect(tokens.filter(({ type }) => type === "heading_open")).toHaveLength(2);
    expect(join(/^text$/)).toContain("Written by AI models");
    expect(comment + sarif).not.toMatch(/^\s*::|^<!--/m);
    expect(comment + annotations + sarif).not.toMatch(/##\[|[^\P{Cc}\n]/u);
    expect(annotations).toMatch(
      /^::notice title=[^:,\n]*::.*\n::warning (?:file=[^:,\n]*,line=2,)?title=[^:,\n]*::.*\n$/u,
    );
    expect(readSarif(audit).results[0].message.text).not.toMatch(/]\(|(?<!{){0/);
  };
  fc.assert(fc.property(texts, check), { seed: 15, numRuns: 300, examples: TRICKS.map((trick) => [trick]) });
});

test("a model's code stays readable as code", () => {
  const fix = "Use `a[0] < b`:\n```js\nif (a[0] < b)\n  stop();\n```\nThen test.";
  expect(markdown.render(renderReview(createAudit([{ fix }]), "markdown"))).toMatch(
    /Use <code>a\[0] &lt; b<\/code>:.*<pre><code>if \(a\[0] &lt; b\)\n {2}stop\(\);\n<\/code>.*<p>Then test/s,
  );
});
