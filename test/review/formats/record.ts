export function createFinding(fields, index = 0) {
  return {
    id: `F${index + 1}`,
    status: "confirmed",
    severity: "high",
    path: "src/pay.js",
    line: 2,
    title: "The total is wrong.",
    why: "Two items give a string.",
    fix: "Pass 0.",
    found_by: ["ann"],
    reports: [],
    verdicts: ["ann", "bob"].map((seat) => ({ seat, verdict: "confirm" })),
    fingerprint: `print${index}`,
    ...fields,
  };
}

/** As much of a review's audit record as the formats read. */
export function createAudit(findings, fields = {}) {
  return {
    id: "20260101-000000-abcd",
    kind: "review",
    status: "complete",
    seats: ["Ann", "Bob"].map((label) => ({ id: label.toLowerCase(), label, rounds: [{ ok: true }] })),
    review: { parts: [["src/pay.js"]] },
    coverage: { reviewed: ["src/pay.js"], not_reviewed: [] },
    findings: findings.map(createFinding),
    ...fields,
  };
}
