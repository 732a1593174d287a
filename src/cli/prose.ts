// Plain messages, broken at spaces in a terminal. A pipe gets them as they are, and does not load the code that wraps.
import { printable } from "../base/text.js";
import { print, tell } from "./print.js";

async function fitToStream(text: string, stream: NodeJS.WriteStream): Promise<string> {
  const safe = printable(text);
  return stream.isTTY ? (await import("./terminal.js")).wrapProse(safe, stream) : safe;
}

export async function printProse(text: string): Promise<void> {
  print(await fitToStream(text, process.stdout));
}

export async function tellProse(text: string): Promise<void> {
  tell(await fitToStream(text, process.stderr));
}
