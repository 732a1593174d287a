import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import type { Image, Skipped } from "../material/material.js";
import type { ImageFacts, RunHeader } from "../runs/header.js";
import { loadImage } from "../runs/image-store.js";
import { runFolder } from "../runs/paths.js";
import { takesImages } from "../seats/images.js";
import type { Seat } from "../seats/seat.js";

/** What the record says of each image: everything but its bytes, and who gets it. */
export function describeImages(images: readonly Image[], seats: readonly Seat[]): ImageFacts[] | undefined {
  if (images.length === 0) return undefined;
  const listIds = (takes: boolean): string[] => [
    ...new Set(seats.filter((seat) => takesImages(seat) === takes).map(({ id }) => id)),
  ];
  return images.map(({ data, ...facts }) => ({ ...facts, sent_to: listIds(true), not_sent_to: listIds(false) }));
}

/** For further calls of the same run, which must see what its earlier calls saw. */
export function reloadImages({ id, images }: RunHeader, host: Host): Image[] | undefined {
  return images?.map((facts) => {
    const image = loadImage(runFolder(host, id), facts);
    if (image) return image;
    const message = `Run ${id} no longer has its copy of the image ${facts.path}.`;
    throw new UsageError("refused", message, "Start a new consultation.");
  });
}

/** For a follow-up, which can go on without an image whose stored copy is lost. */
export function carryImages({ id, images = [] }: RunHeader, host: Host): { images: Image[]; lost: Skipped[] } {
  const loaded = images.map((facts) => ({ path: facts.path, image: loadImage(runFolder(host, id), facts) }));
  const reason = `is an image that run ${id} no longer has; send it again with -f`;
  return {
    images: loaded.flatMap(({ image }) => image ?? []),
    lost: loaded.flatMap(({ path, image }) => (image ? [] : { path, reason })),
  };
}
