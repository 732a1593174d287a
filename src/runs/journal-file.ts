import { closeSync, fdatasync, ftruncateSync, openSync, readSync, writeSync } from "node:fs";
import { promisify } from "node:util";
import { formatJsonLine } from "../base/json-lines.js";
import { PRIVATE_FILE } from "../base/state-folder.js";

/** An append-only file of JSON lines. The caller holds the folder's lock. */
export class JournalFile {
  private readonly file: number;
  private size: number;
  private flushing: Promise<void> = Promise.resolve();
  /** A flush that has not begun will cover whatever is appended before it does. */
  private flushWaits = false;

  /** `size` is where the whole lines end; what follows it was cut short by a crash and is dropped. */
  constructor(path: string, size = 0) {
    this.file = openSync(path, size === 0 ? "w+" : "r+", PRIVATE_FILE);
    this.size = size;
    if (size === 0) return;
    ftruncateSync(this.file, size);
    const last = Buffer.alloc(1);
    readSync(this.file, last, 0, 1, size - 1);
    if (last.toString() !== "\n") this.write("\n");
  }

  /** Returns once the system has the line, so it survives our death. After a failure the same line can be tried again. */
  append(entry: unknown): void {
    this.write(formatJsonLine(entry));
  }

  /** Starts putting what was appended on the disk itself, so that it survives a power cut too. */
  flush(): void {
    if (this.flushWaits) return;
    this.flushWaits = true;
    const sync = (): Promise<void> => {
      this.flushWaits = false;
      return promisify(fdatasync)(this.file);
    };
    this.flushing = this.flushing.then(sync).catch(() => {});
  }

  async close(): Promise<void> {
    await this.flushing;
    closeSync(this.file);
  }

  private write(text: string): void {
    const bytes = Buffer.from(text);
    for (let done = 0; done < bytes.length; ) {
      done += writeSync(this.file, bytes, done, bytes.length - done, this.size + done);
    }
    this.size += bytes.length;
  }
}
