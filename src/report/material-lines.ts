import { listed, printableLine } from "../base/text.js";
import type { Audit } from "../runs/audit.js";
import type { ImageFacts } from "../runs/header.js";

function describeImages(images: readonly ImageFacts[]): string[] {
  const [first] = images;
  if (!first) return [];
  const { sent_to, not_sent_to } = first;
  const names = images.map(({ path }) => path).join(", ");
  return [
    ...(sent_to.length > 0 ? [`Not masked: an image is sent as it is, with any secret that it shows: ${names}`] : []),
    ...(not_sent_to.length > 0 ? [`Not sent to ${listed(not_sent_to)}, which cannot take images: ${names}`] : []),
  ];
}

/** What was left out of the request or changed in it, one line each. It takes a run's header or its record. */
export function describeMaterial(
  run: Partial<Pick<Audit, "masked" | "skipped" | "notes" | "files"> & { images: ImageFacts[] | undefined }>,
): string[] {
  const { masked = [], skipped = [], notes = [], files = [] } = run;
  return [
    ...describeImages(run.images ?? files.filter((file) => file.kind === "image")),
    ...masked.map(
      ({ where, kind, count }) => `Masked in ${where} (best effort): ${kind}${count > 1 ? ` × ${count}` : ""}`,
    ),
    ...skipped.map(({ path, reason }) => `Not sent: ${path} ${reason}`),
    ...notes.map(({ path, note }) => `Note: ${path} ${note}`),
  ].map(printableLine);
}
