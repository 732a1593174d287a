import type { FileStatus } from "./change/change.js";

/** The highest limit that a request can be given. */
export const MAX_REQUEST_CHARS = 20_000_000;

/** What turns the bare lines of a diff's text into numbered, marked ones. */
export interface DiffLayout {
  status: FileStatus;
  old_path?: string | undefined;
  line_count?: number | undefined;
  remarks: string[];
  /** `start` is the first line's number in the new file. `marks` has a "+", a "-" or a space for each line. */
  hunks: { start: number; marks: string }[];
}

/** One piece of material, after masking: exactly what the seats read. */
export interface Attachment {
  kind: "file" | "diff" | "stdin" | "commits" | "guidelines" | "event";
  /** As shown to the seats: relative to the working folder where it can be, with forward slashes. */
  path: string;
  text: string;
  /** Of the bytes as they were read. */
  sha256: string;
  bytes: number;
  /** In a review, the part that it belongs to. Every part gets what has none. */
  part?: number | undefined;
  /** Set when `text` is only some of a file's lines: the number of the first. */
  first_line?: number | undefined;
  /** A diff that version 0.1.0 stored has none: its text is git's own patch. */
  diff?: DiffLayout | undefined;
}

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;
export type ImageType = (typeof IMAGE_TYPES)[number];

/** An image, exactly as it was read: nothing in it is masked. */
export interface Image {
  kind: "image";
  path: string;
  sha256: string;
  bytes: number;
  media_type: ImageType;
  width: number;
  height: number;
  /** In Base64. */
  data: string;
}

export function nameImageFile(stem: string, type: ImageType): string {
  return `${stem}.${type.replace("image/", "")}`;
}

/** Something that a folder, glob or diff covered and that was not sent. */
export interface Skipped {
  path: string;
  reason: string;
  /** A changed file that a program wrote, or a file that the caller's patterns left out. */
  code?: "generated" | "filtered" | undefined;
}

/** Something that was sent, but shortened or replaced. The note completes a sentence that begins with the path. */
export interface Note {
  path: string;
  note: string;
}

/** Says what was masked, never the value. */
export interface Masked {
  /** A file's path, or a request field. */
  where: string;
  kind: string;
  count: number;
}

export interface Material {
  attachments: Attachment[];
  images: Image[];
  skipped: Skipped[];
  notes: Note[];
  masked: Masked[];
  warnings: string[];
  /** The folder at which the paths start. */
  folder: string;
  /** Of the whole change, if one was asked for. */
  changeSha256?: string | undefined;
}
