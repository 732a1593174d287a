// A run's images lie beside its journal, which holds only their hashes.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { computeHash } from "../base/hash.js";
import { PRIVATE_FILE } from "../base/state-folder.js";
import { type Image, nameImageFile } from "../material/material.js";
import type { ImageFacts } from "./header.js";
import { makePrivateFolder } from "./private-file.js";

function locateImage(folder: string, { sha256, media_type }: Pick<Image, "sha256" | "media_type">): string {
  return join(folder, "images", nameImageFile(sha256, media_type));
}

export function saveImages(folder: string, images: readonly Image[]): void {
  for (const image of images) {
    makePrivateFolder(join(folder, "images"));
    writeFileSync(locateImage(folder, image), image.data, { encoding: "base64", mode: PRIVATE_FILE });
  }
}

/** Undefined unless the stored copy is still what the seats were sent. */
export function loadImage(folder: string, { sent_to, not_sent_to, ...facts }: ImageFacts): Image | undefined {
  try {
    const data = readFileSync(locateImage(folder, facts));
    return computeHash(data) === facts.sha256 ? { ...facts, data: data.toString("base64") } : undefined;
  } catch {
    return undefined;
  }
}
