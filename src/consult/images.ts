import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import type { Image, Skipped } from "../material/material.js";
import type { RunHeader } from "../runs/header.js";
import { loadImage } from "../runs/image-store.js";
import { runFolder } from "../runs/paths.js";
import type { Plan } from "../table/plan.js";
import type { TableSeat } from "../table/stage.js";
import { prepareSeats } from "./table-seats.js";

/** The plan gets the images. Its header gets all but their bytes, and who will see them. */
export async function addImages(plan: Plan, images: Image[], host: Host): Promise<Plan> {
  if (images.length === 0) return plan;
  const { seats, chair } = await prepareSeats(plan, host);
  const everyone = chair ? [...seats, chair] : seats;
  const listIds = (takes: boolean): string[] => [
    ...new Set(everyone.filter(({ backend }) => Boolean(backend.takesImages) === takes).map(({ id }) => id)),
  ];
  const facts = images.map(({ data, ...image }) => ({ ...image, sent_to: listIds(true), not_sent_to: listIds(false) }));
  return { ...plan, header: { ...plan.header, images: facts }, images };
}

/** A chair that joins a finished run is not among the seats of which the user was told. */
export function warnOfLateChair({ images = [] }: RunHeader, chair: TableSeat | undefined): string[] {
  const unlisted = images.filter(({ sent_to, not_sent_to }) => ![...sent_to, ...not_sent_to].includes(chair?.id ?? ""));
  if (!chair || unlisted.length === 0) return [];
  const fate = chair.backend.takesImages ? "gets these images, unmasked" : "cannot take images, so these are left out";
  return [`${chair.label} ${fate}: ${unlisted.map(({ path }) => path).join(", ")}`];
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
