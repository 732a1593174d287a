import { resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { documentOf } from "../config/check.js";
import { checkRequest, parseRequestFile, requestSource } from "../config/request.js";
import type { Request } from "../config/request-schema.js";
import { decodeText, readBytes, tooLarge } from "../config/text-file.js";

export interface RequestFlags {
  question?: string | undefined;
  /** A request file's path. */
  request?: string | undefined;
  files?: string[] | undefined;
  choices?: string[] | undefined;
  shortAnswer?: boolean | undefined;
  language?: string | undefined;
}

const STDIN = "-";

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
): Promise<{ request: Request; stdin?: Buffer }> {
  if (flags.question === undefined && flags.request === undefined) {
    throw new UsageError(
      "bad_usage",
      "There is no question.",
      'Give one in quotes, as in: superbrain consult "Is this design sound?" -f design.md',
    );
  }
  const uses = [flags.question, flags.request].filter((value) => value === STDIN).length;
  refuseSecondUseOfStdin(uses + Number(flags.files?.includes(STDIN) ?? false));
  const piped = uses > 0 ? await readAll(openStdin()) : undefined;

  const path =
    flags.request === undefined || flags.request === STDIN
      ? undefined
      : resolve(host.cwd, expandHome(flags.request, host));
  const bytes = path === undefined ? flags.request && piped : readBytes(requestSource(path));
  const document = bytes ? parseRequestFile(bytes, path ?? "stdin") : documentOf({}, "The request", "bad_request");
  const question =
    piped && flags.question === STDIN ? decodeText(piped, requestSource("stdin")).trim() : flags.question;
  const { files, choices, shortAnswer, language } = flags;
  const request = checkRequest(document, { question, files, choices, short_answer: shortAnswer, language });

  if (!request.files?.includes(STDIN)) return { request };
  refuseSecondUseOfStdin(uses + 1);
  return { request, stdin: await readAll(openStdin()) };
}
