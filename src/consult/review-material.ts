import type { Audit } from "../runs/audit.js";
import type { RunHeader } from "../runs/header.js";
import type { CarriedMaterial } from "./material.js";

export function measureLargestPart({ attachments = [] }: RunHeader): number {
  const sizes = new Map<number, number>();
  for (const { part, text } of attachments) if (part) sizes.set(part, (sizes.get(part) ?? 0) + text.length);
  return Math.max(0, ...sizes.values());
}

/**
 * What a follow-up carries of a review's change. A review may have many parts and a consultation has one, so it gets as
 * much as the largest part held, files with findings first.
 */
export function carryReviewedChange(header: RunHeader, { findings = [] }: Audit): CarriedMaterial {
  const { attachments = [], skipped = [], material_source } = header;
  const diffs = attachments.filter(({ kind }) => kind === "diff");
  let room = measureLargestPart(header);
  const rank = (path: string): number => {
    const index = findings.findIndex((finding) => finding.path === path);
    return index === -1 ? findings.length : index;
  };
  const kept = new Set(
    diffs
      .toSorted((a, b) => rank(a.path) - rank(b.path))
      .filter(({ text }) => {
        const fits = text.length <= room;
        if (fits) room -= text.length;
        return fits;
      }),
  );
  const dropped = new Set(diffs.filter((diff) => !kept.has(diff)).map(({ path }) => path));
  const reason = "was reviewed, and does not fit whole into a follow-up; send it with -f";
  return {
    material_source,
    attachments: attachments
      .filter((one) => one.kind === "commits" || kept.has(one))
      .map(({ part, ...attachment }) => attachment),
    skipped: [
      ...skipped.filter(({ code }) => code !== undefined),
      ...Array.from(dropped, (path) => ({ path, reason })),
    ],
  };
}
