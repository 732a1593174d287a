import { readErrno, readErrorMessage } from "../base/errors.js";
import { printable } from "../base/text.js";
import { defuseWorkflowCommands } from "../base/workflow-commands.js";
import { EXIT, exitCodeAfter, STOP_SIGNALS } from "./exit-codes.js";

const writes = new Set<Promise<void>>();
const opened = new Set<NodeJS.WriteStream>();
let stdoutFault: unknown;

/** A reader that has gone, as after `| head` or a closed terminal, must not end a run before its record is written. */
export function tolerant(stream: NodeJS.WriteStream): NodeJS.WriteStream {
  if (!opened.has(stream)) opened.add(stream.on("error", () => {}));
  return stream;
}

function write(stream: NodeJS.WriteStream, text: string): void {
  const written = new Promise<void>((resolve) => {
    tolerant(stream).write(text, (error) => {
      if (error && stream === process.stdout) stdoutFault ??= error;
      writes.delete(written);
      resolve();
    });
  });
  writes.add(written);
}

/** To stdout, as it is: the caller has made any text from users or models `printable`. */
export function print(text: string): void {
  write(process.stdout, text);
}

/** JSON.stringify leaves these raw, and a terminal would act on them. */
const RAW_CONTROLS = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

export function printJson(value: unknown, { oneLine = false } = {}): void {
  const json = JSON.stringify(value, null, oneLine ? undefined : 2);
  print(`${json.replace(RAW_CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`)}\n`);
}

/** In a GitHub Actions job, a file's name or a model's words in the log could be taken for a command. */
export function guardWorkflowLog(text: string): string {
  return process.env.GITHUB_ACTIONS ? defuseWorkflowCommands(text) : text;
}

/** One line of progress or warning, to stderr. */
export function tell(line: string): void {
  write(process.stderr, `${guardWorkflowLog(printable(line))}\n`);
}

export function usesColour(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

/** Exits once everything printed has been written, whatever else is still open. */
export async function exit(code: number): Promise<never> {
  // The work is done, so a signal need not wait for a reader that has stalled.
  for (const signal of STOP_SIGNALS) process.once(signal, () => process.exit(exitCodeAfter(signal)));
  await Promise.all(writes);
  const readerLeft = ["EPIPE", "EIO", "ECONNRESET", "ERR_STREAM_DESTROYED"].includes(readErrno(stdoutFault) ?? "");
  if (stdoutFault === undefined || readerLeft) process.exit(code);
  tell(
    `error: the result could not be written (${readErrorMessage(stdoutFault)}).\nA run is still on record: superbrain show last`,
  );
  await Promise.all(writes);
  process.exit(code || EXIT.failed);
}
