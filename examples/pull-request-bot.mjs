// Reviews a pull request, leaves the findings on it, and fails if one is serious. It needs gh, logged in.
//   node examples/pull-request-bot.mjs 123 [--dry-run]
import { parseArgs } from "node:util";
import { postReview, renderDigest, renderReview, resume, review } from "superbrain";

const { positionals, values } = parseArgs({ allowPositionals: true, options: { "dry-run": { type: "boolean" } } });
const [pr] = positionals;
if (!pr) throw new Error("Give the number of a pull request.");

let audit = await review({ pr, metadata: { bot: "pull-request-bot" } });
// Asks again only for the answers that are missing.
if (audit.status !== "complete") audit = await resume(audit.id);
if (audit.status === "failed") {
  console.error(renderDigest(audit));
  process.exit(1);
}

if (values["dry-run"]) {
  console.log(renderReview(audit, "markdown"));
} else {
  const { url, posted } = await postReview(audit);
  console.log(posted ? `Posted ${url}` : `Nothing new since ${url}`);
}

const serious = audit.findings.filter(
  ({ status, severity }) => ["confirmed", "unchecked"].includes(status) && ["critical", "high"].includes(severity),
);
for (const { path, line, title } of serious) console.error(`${path}:${line}: ${title}`);
process.exitCode = serious.length > 0 ? 5 : 0;
