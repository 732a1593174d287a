import { fstatSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { wrapValue } from "../config/check.js";
import { checkRequest, parseRequestFile, requestSource } from "../config/request.js";
import type { Request } from "../config/request-schema.js";
import { decodeText, readBytes, tooLarge } from "../config/text-file.js";
import type { Skipped } from "../material/material.js";
import { namesStdin, STDIN, splitRange } from "../material/read/line-range.js";

export interface RequestFlags {
  question?: string | undefined;
  /** A request file's path. */
  request?: string | undefined;
  context?: string | undefined;
  constraints?: string[] | undefined;
  files?: string[] | undefined;
  staged?: boolean | undefined;
  paths?: string[] | undefined;
  exclude?: string[] | undefined;
  encoding?: string | undefined;
  choices?: string[] | undefined;
  shortAnswer?: boolean | undefined;
  language?: string | undefined;
}

const STDIN_NAMES = [STDIN, "/dev/stdin", "/dev/fd/0"];

export async function readAll(stream: AsyncIterable<Buffer>, source = requestSource("stdin")): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > source.maxBytes) throw tooLarge(source);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function textFromStdin(stream: AsyncIterable<Buffer>): Promise<string> {
  return decodeText(await readAll(stream), requestSource("stdin"));
}

function countStdinEntries(files: string[] = []): number {
  return new Set(files.filter(namesStdin)).size;
}

function refuseSecondUseOfStdin(uses: number): void {
  if (uses > 1)
    throw new UsageError(
      "bad_usage",
      "Only one of the question, --request and --file can be read from stdin.",
      "Use - once.",
    );
}

/** The request that a command line describes. stdin is opened only if a `-` asks for it. */
export async function requestFromFlags(
  flags: RequestFlags,
  openStdin: () => AsyncIterable<Buffer>,
  host: Host,
): Promise<{ request: Request; stdin?: AsyncIterable<Buffer> }> {
  if (flags.question === undefined && flags.request === undefined) {
    throw new UsageError(
      "bad_usage",
      "There is no question.",
      'Give one in quotes, as in: superbrain consult "Is this design sound?" -f design.md',
    );
  }
  const uses = [flags.question, flags.request].filter((value) => value === STDIN).length;
  refuseSecondUseOfStdin(uses + countStdinEntries(flags.files));
  const piped = uses > 0 ? await readAll(openStdin()) : undefined;

  const path =
    flags.request === undefined || flags.request === STDIN
      ? undefined
      : resolve(host.cwd, expandHome(flags.request, host));
  const bytes = path === undefined ? flags.request && piped : readBytes(requestSource(path));
  const document = bytes ? parseRequestFile(bytes, path ?? "stdin") : wrapValue({}, "The request", "bad_request");
  const question =
    piped && flags.question === STDIN ? decodeText(piped, requestSource("stdin")).trim() : flags.question;
  const { context, constraints, files, staged, paths, exclude, encoding, choices, shortAnswer, language } = flags;
  const material = { files, staged, paths, exclude, encoding };
  const request = checkRequest(document, {
    question,
    context,
    constraints,
    ...material,
    choices,
    short_answer: shortAnswer,
    language,
  });
  if (context !== undefined && request.context !== context) {
    throw new UsageError(
      "bad_usage",
      `There are two contexts: one in --context, and one in ${path ?? "the request on stdin"}.`,
      "Put all of it in one of them.",
    );
  }

  const stdinEntries = countStdinEntries(request.files);
  refuseSecondUseOfStdin(uses + stdinEntries);
  return stdinEntries > 0 ? { request, stdin: openStdin() } : { request };
}

/**
 * Says so when this process has input that the request does not read. It never reads to find out: that could block, or
 * take input from the caller's own loop. A socket does not count, since hosts built on Node leave an empty one open.
 */
export function findUnreadStdin(flags: RequestFlags, { files = [] }: Request): Skipped | undefined {
  const names = [flags.question, flags.request, ...files.map((entry) => splitRange(entry).name)];
  if (names.some((name) => STDIN_NAMES.includes(name ?? ""))) return undefined;
  const stats = fstatSync(0);
  const mayHoldInput = stats.isFIFO() || (stats.isFile() && stats.size > 0);
  return mayHoldInput ? { path: "stdin", reason: "is read only when you ask; add -f - to send it" } : undefined;
}
