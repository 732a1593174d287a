import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { html, raw } from "hono/html";
import type { Host } from "../base/host.js";
import { packagePath } from "../base/package.js";
import type { Audit } from "../runs/audit.js";
import { findRun } from "../runs/stored-run.js";
import { prepareForSharing } from "./data/shareable.js";

const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="4" cy="4" r="3.4" fill="#d9692b"/><circle cx="12" cy="4" r="3.4" fill="#2f7de1"/><circle cx="4" cy="12" r="3.4" fill="#9a5be0"/><circle cx="12" cy="12" r="3.4" fill="#0e9c95"/></svg>',
)}`;

export function readAsset(name: "page.js" | "page.css"): string {
  return readFileSync(packagePath("dist", "inspector", name), "utf8");
}

/** Nothing loads or runs but the sources named, and no script may turn a string into markup. */
export function contentPolicy(sources: { script: string; style: string; connect: string }): string {
  return [
    "default-src 'none'",
    `script-src ${sources.script}`,
    `style-src ${sources.style}`,
    `connect-src ${sources.connect}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");
}

type Markup = ReturnType<typeof html>;

function renderDocument(head: Markup, body: Markup): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="x-dns-prefetch-control" content="off">
<title>SuperBrain</title>
${head}
<link rel="icon" href="${ICON}">
</head>
<body>
<noscript>This page needs JavaScript. In a terminal: superbrain show ID --full</noscript>
${body}
</body>
</html>
`.toString();
}

export function renderServedPage(): string {
  return renderDocument(html`<link rel="stylesheet" href="page.css">`, html`<script src="page.js"></script>`);
}

/** One run and the page that shows it, in one file that loads nothing. */
export function renderSharedPage(reference: string, host: Host): { audit: Audit; page: string } {
  const run = findRun(reference, host);
  const script = readAsset("page.js");
  const style = readAsset("page.css");
  const hashSource = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = contentPolicy({ script: hashSource(script), style: hashSource(style), connect: "'none'" });
  // Without a "<", no answer can end the element that holds it.
  const data = JSON.stringify(prepareForSharing(run, host)).replaceAll("<", "\\u003c");
  const page = renderDocument(
    html`<meta http-equiv="content-security-policy" content="${policy}">\n<style>${raw(style)}</style>`,
    html`<script type="application/json" id="shared-run">${raw(data)}</script>\n<script>${raw(script)}</script>`,
  );
  return { audit: run.audit, page };
}
