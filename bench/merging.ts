// How well findings are merged without a model. Usage: tsx bench/merging.ts FINDINGS.jsonl
// Each line is a pull request: { golden: [{ id }], reviews: [{ reviewer, findings: [{ text, golden: [id] }] }] }.
import { readFileSync } from "node:fs";
import { mergeReports } from "../src/review/merge.js";

const path = process.argv[2];
if (!path) throw new Error("Give the path of a findings file.");
const pulls = readFileSync(path, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const findReview = (pull, reviewer) => pull.reviews.find((review) => review.reviewer === reviewer)?.findings ?? [];
const mean = (numbers) => numbers.reduce((sum, next) => sum + next, 0) / numbers.length;

/** A finding is a list of reports. It is right if any of them matches a golden comment. */
function scoreF1(listFindings) {
  let [found, wrong, golden] = [0, 0, 0];
  for (const pull of pulls) {
    const findings = listFindings(pull).map((reports) => reports.flatMap((report) => report.golden));
    found += new Set(findings.flat()).size;
    wrong += findings.filter((ids) => ids.length === 0).length;
    golden += pull.golden.length;
  }
  return (200 * found) / (found + wrong + golden);
}

function merge(pull, panel) {
  const sources = panel.flatMap((seat) =>
    findReview(pull, seat).map(({ text, golden }, index) => ({
      key: `${seat}#${index}`,
      part: 1,
      seat,
      golden,
      report: { title: text },
    })),
  );
  return mergeReports(sources).map(({ reports }) => sources.filter(({ key }) => reports.includes(key)));
}

function choose(items, size) {
  if (size === 0) return [[]];
  return items.flatMap((item, index) => choose(items.slice(index + 1), size - 1).map((rest) => [item, ...rest]));
}

const reviewers = [...new Set(pulls.flatMap((pull) => pull.reviews.map(({ reviewer }) => reviewer)))];
const alone = new Map(
  reviewers.map((name) => [name, scoreF1((pull) => findReview(pull, name).map((finding) => [finding]))]),
);
const best = reviewers.toSorted((a, b) => alone.get(b) - alone.get(a)).slice(0, 6);

for (const size of [3, 4]) {
  let [right, merged, same] = [0, 0, 0];
  const gains = choose(best, size).map((panel) => {
    const groups = new Map(pulls.map((pull) => [pull, merge(pull, panel)]));
    for (const found of groups.values()) {
      // Only two reports that both match golden comments are known to be the same or not.
      const labelled = found.flatMap((reports, group) =>
        reports.filter(({ golden }) => golden.length > 0).map((report) => ({ ...report, group })),
      );
      for (const [one, other] of choose(labelled, 2).filter(([a, b]) => a.seat !== b.seat)) {
        const isSame = one.golden.some((id) => other.golden.includes(id));
        right += Number(isSame && one.group === other.group);
        merged += Number(one.group === other.group);
        same += Number(isSame);
      }
    }
    const agreed = scoreF1((pull) => groups.get(pull).filter(({ length }) => length >= 2));
    return agreed - Math.max(...panel.map((name) => alone.get(name)));
  });
  const [precision, recall, gain] = [right / merged, right / same, mean(gains)];
  console.log(
    `Panels of ${size}: pair precision ${precision.toFixed(3)} (target 0.95), recall ${recall.toFixed(3)} (0.75), F1 of "found by two or more" over the best member ${gain.toFixed(1)} (2)`,
  );
  if (precision < 0.95 || recall < 0.75 || gain < 2) process.exitCode = 1;
}
