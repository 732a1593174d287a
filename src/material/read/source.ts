import { constants } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { readErrno } from "../../base/errors.js";

/** Its message completes a sentence that begins with the file's name. */
export class Unsendable extends Error {}

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Bytes that can be read once, from the start. */
export interface Source {
  /** The first few bytes, which `chunks` yields too. */
  start: Buffer;
  chunks: AsyncIterable<Buffer>;
  /** Known for a regular file. */
  size: number | undefined;
}

const CHUNK_BYTES = 65_536;
const START_BYTES = 12;
const PIPE_POLL_MS = 5;
const PIPE_SILENCE_MS = 120_000;

/** A blocking read of a pipe could not be given up, so an empty one is asked again. */
async function readChunk(file: FileHandle, silenceMs: number): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (const deadline = Date.now() + silenceMs; Date.now() < deadline; await sleep(PIPE_POLL_MS)) {
    try {
      const { bytesRead } = await file.read({ buffer });
      // A short read is copied, so that it does not keep the whole buffer alive.
      return bytesRead === CHUNK_BYTES ? buffer : Buffer.from(buffer.subarray(0, bytesRead));
    } catch (error) {
      if (readErrno(error) !== "EAGAIN") throw error;
    }
  }
  throw new Unsendable(`is a pipe that gave nothing for ${silenceMs / 1000} s; save the output to a file first`);
}

/** Reads a file or a pipe. A pipe that nothing writes to is empty. */
export async function* readChunks(path: string, silenceMs = PIPE_SILENCE_MS): AsyncGenerator<Buffer> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    for (let chunk = await readChunk(file, silenceMs); chunk.length > 0; chunk = await readChunk(file, silenceMs)) {
      yield chunk;
    }
  } finally {
    await file.close();
  }
}

/** Hands the input to `read`, and closes it however much of it was read. */
export async function withSource<Result>(
  input: Chunks,
  size: number | undefined,
  read: (source: Source) => Promise<Result>,
): Promise<Result> {
  const rest = (async function* () {
    yield* input;
  })();
  try {
    let start = Buffer.alloc(0);
    while (start.length < START_BYTES) {
      const next = await rest.next();
      if (next.done) break;
      start = Buffer.concat([start, next.value]);
    }
    const chunks = (async function* () {
      yield start;
      yield* rest;
    })();
    return await read({ start, chunks, size });
  } finally {
    await rest.return();
  }
}

/** Undefined as soon as there is more than `maxBytes`. */
export async function readWhole({ chunks, size = 0 }: Source, maxBytes: number): Promise<Buffer | undefined> {
  if (size > maxBytes) return undefined;
  const kept: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) return undefined;
    kept.push(chunk);
  }
  return Buffer.concat(kept);
}
