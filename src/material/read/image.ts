import { computeHash } from "../../base/hash.js";
import { grouped } from "../../base/text.js";
import type { Image, ImageType } from "../material.js";
import { readWhole, type Source, Unsendable } from "./source.js";

export type ImageContent = Omit<Image, "path">;

// Anthropic's limits, which are the tightest: 5 MB once in Base64, and 8,000 pixels a side.
const MAX_IMAGE_BYTES = 3_750_000;
const MAX_SIDE_PIXELS = 8000;

interface ImageFormat {
  type: ImageType;
  /** Matches the first bytes, in hexadecimal. */
  signature: RegExp;
  /** A download or a capture that was cut short still has a sound header. */
  isWhole(data: Buffer): boolean;
}

const FORMATS: ImageFormat[] = [
  { type: "image/png", signature: /^89504e470d0a1a0a/, isWhole: (data) => data.includes("IEND") },
  { type: "image/jpeg", signature: /^ffd8ff/, isWhole: (data) => data.includes("ffd9", 0, "hex") },
  { type: "image/gif", signature: /^474946383[79]61/, isWhole: (data) => data.includes("003b", 0, "hex") },
  {
    type: "image/webp",
    signature: /^52494646.{8}57454250/,
    isWhole: (data) => data.readUInt32LE(4) + 8 <= data.length,
  },
];

/** By content, since services refuse an image whose declared type is wrong, and names often are. */
export function findImageFormat({ start }: Source): ImageFormat | undefined {
  return FORMATS.find(({ signature }) => signature.test(start.toString("hex", 0, 12)));
}

async function measure(data: Buffer): Promise<{ width: number; height: number } | undefined> {
  const { imageSize } = await import("image-size");
  try {
    const { width, height } = imageSize(data);
    return width > 0 && height > 0 ? { width, height } : undefined;
  } catch {
    return undefined;
  }
}

export async function readImage(source: Source, { type, isWhole }: ImageFormat): Promise<ImageContent> {
  const data = await readWhole(source, MAX_IMAGE_BYTES);
  if (!data) {
    const limit = grouped(MAX_IMAGE_BYTES);
    throw new Unsendable(`is an image of more than ${limit} bytes, which is the limit; crop it, or save it as JPEG`);
  }
  const size = isWhole(data) ? await measure(data) : undefined;
  if (!size) throw new Unsendable("is a damaged or incomplete image; save it again");
  if (Math.max(size.width, size.height) > MAX_SIDE_PIXELS) {
    const pixels = `${grouped(size.width)} × ${grouped(size.height)} pixels`;
    throw new Unsendable(
      `has ${pixels}, and the limit is ${grouped(MAX_SIDE_PIXELS)} a side; crop it or scale it down`,
    );
  }
  const facts = { sha256: computeHash(data), bytes: data.length, media_type: type, ...size };
  return { kind: "image", ...facts, data: data.toString("base64") };
}
