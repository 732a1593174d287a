import { Worker } from "node:worker_threads";
import { readErrorMessage } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import { clip, counted, grouped, oneLine } from "../../base/text.js";
import type { Converted } from "./document.js";
import { Unsendable } from "./source.js";

export type PdfReply =
  | { kind: "text"; pages: string[] }
  | { kind: "too_long"; pageCount: number }
  | { kind: "encrypted" }
  | { kind: "damaged"; message: string };

const MAX_PAGES = 500;
const TIMEOUT_MS = 60_000;
const MAX_MEMORY_BYTES = 1_000_000_000;
const MEMORY_CHECK_MS = 50;
const MAX_LISTED_PAGES = 10;

/** The parser runs in a thread, because nothing else can stop it when a file makes it loop or swell. */
async function runParser(data: Buffer, timeoutMs: number): Promise<PdfReply> {
  const memoryLimit = process.memoryUsage.rss() + MAX_MEMORY_BYTES;
  const worker = new Worker(packagePath("dist", "pdf-worker.js"), {
    workerData: { data: new Uint8Array(data), maxPages: MAX_PAGES },
    execArgv: [],
    // Its warnings must not reach our own output, which may be JSON.
    stdout: true,
    stderr: true,
  });
  const timers: NodeJS.Timeout[] = [];
  try {
    return await new Promise<PdfReply>((resolve, reject) => {
      const fail = (problem: string): void => reject(new Unsendable(`is a PDF that ${problem}`));
      const checkMemory = (): void => {
        if (process.memoryUsage.rss() > memoryLimit) fail("takes more than 1 GB of memory to read");
      };
      timers.push(setTimeout(fail, timeoutMs, `takes more than ${timeoutMs / 1000} s to read`));
      timers.push(setInterval(checkMemory, MEMORY_CHECK_MS));
      worker.once("message", resolve);
      worker.on("error", (error) => fail(`could not be read: ${clip(oneLine(readErrorMessage(error)), 200)}`));
      worker.once("exit", () => fail("could not be read: the parser stopped with no result"));
    });
  } finally {
    for (const timer of timers) clearTimeout(timer);
    await worker.terminate();
  }
}

function explainRefusal(reply: Exclude<PdfReply, { kind: "text" }>): string {
  switch (reply.kind) {
    case "too_long":
      return `is a PDF of ${counted(reply.pageCount, "page")}, and the limit is ${grouped(MAX_PAGES)}; save the pages that matter as a new file`;
    case "encrypted":
      return "is a PDF that needs a password; save a copy without one";
    case "damaged":
      return `is a damaged PDF (${clip(oneLine(reply.message), 200).replace(/\.$/, "")}); download or export it again`;
  }
}

export async function convertPdf(data: Buffer, timeoutMs = TIMEOUT_MS): Promise<Converted> {
  const reply = await runParser(data, timeoutMs);
  if (reply.kind !== "text") throw new Unsendable(explainRefusal(reply));
  // A glyph with no known character comes out as a zero.
  const pages = reply.pages.map((page) => page.replaceAll("\0", "\ufffd").trim());
  const blank = pages.flatMap((page, index) => (page ? [] : index + 1));
  if (blank.length === pages.length) {
    throw new Unsendable("is a PDF with no text that can be extracted, such as a scan; run it through OCR first");
  }
  const notes = [`was sent as the text of its ${counted(pages.length, "page")}, with no images or layout`];
  if (blank.length > 0) {
    const numbers = blank.slice(0, MAX_LISTED_PAGES).join(", ") + (blank.length > MAX_LISTED_PAGES ? ", …" : "");
    notes.push(`has ${counted(blank.length, "page")} with no text that can be extracted: ${numbers}`);
  }
  return { text: pages.map((page, index) => `[page ${index + 1}]\n${page}\n`).join("\n"), notes };
}
