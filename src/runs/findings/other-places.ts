import type { Finding } from "./schema.js";

/** One mistake that was made in two files merges into one finding, and both must be fixed. */
export function listOtherPlaces({ path, reports }: Finding): string[] {
  const elsewhere = reports.filter(
    (report) => report.path !== undefined && report.path !== path && !report.quote_missing,
  );
  return [...new Set(elsewhere.map((report) => [report.path, report.line].filter(Boolean).join(":")))];
}
