import { expect, test } from "vitest";
import { DIGEST_LIMIT, renderDigest } from "../../src/report/digest.js";
import { createRepository, LEAK, SILENT, SUM } from "./repository.js";

test("the digest ranks the findings, shows both sides of a dispute, and fits however many there are", async () => {
  const box = createRepository();
  box.commit("Lock", { "package-lock.json": "{}\n" });
  box.table({
    ann: { findings: [SUM, LEAK], judge: { expired: "minor" } },
    bob: { findings: [SUM, SILENT], judge: { expired: "minor", "card number": "reject" } },
  });
  const { stdout } = await box.run(["review"]);
  const audit = box.audit();
  await expect(stdout.replaceAll(audit.id, "ID").replace(/[\d.]+ s ·/, "TIME ·")).toMatchFileSnapshot(
    "snapshots/digest.md",
  );

  const [confirmed] = audit.findings;
  const long = { ...confirmed, why: `Line one.\n## Confirmed\n${"word ".repeat(400)}` };
  const digest = renderDigest({ ...audit, findings: Array(300).fill(long) });
  expect(digest.length).toBeLessThan(DIGEST_LIMIT);
  expect(digest).toMatch(/^# complete: 300 confirmed findings[\s\S]*\d+ more findings did not fit/);
  expect(digest.match(/^\s*## Confirmed/gm)).toHaveLength(1);
});

test("a review without a quorum never reads as clean", async () => {
  const box = createRepository();
  box.table({ ann: { findings: [] }, bob: { text: "Looks good to me!" } });
  const { stdout, exitCode } = await box.run(["review"]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^# failed: the review is incomplete\n/);
  expect(stdout).toContain("0 of 1 changed file reviewed");
  expect(stdout).toContain("superbrain resume");
  expect(stdout).not.toContain("no findings\n");
});
