/** One piece of material, after masking: exactly what the seats read. */
export interface Attachment {
  kind: "file" | "diff" | "stdin";
  /** As shown to the seats: relative to the working folder where it can be, with forward slashes. */
  path: string;
  text: string;
  /** Of the bytes as they were read. */
  sha256: string;
  bytes: number;
  /** Set when `text` is only some of a file's lines: the number of the first. */
  first_line?: number | undefined;
}

/** Something that a folder, glob or diff covered and that was not sent. */
export interface Skipped {
  path: string;
  reason: string;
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
  skipped: Skipped[];
  notes: Note[];
  masked: Masked[];
}
