import { parentPort, workerData } from "node:worker_threads";
import { getDocumentProxy } from "unpdf";
import * as z from "zod";
import { readErrorMessage } from "../../base/errors.js";
import type { PdfReply } from "./pdf.js";

const { data, maxPages } = z.object({ data: z.instanceof(Uint8Array), maxPages: z.number() }).parse(workerData);

async function extractPages(): Promise<PdfReply> {
  const pdf = await getDocumentProxy(data, { verbosity: 0 });
  if (pdf.numPages > maxPages) return { kind: "too_long", pageCount: pdf.numPages };
  const pages: string[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    pages.push(items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join(""));
    page.cleanup();
  }
  return { kind: "text", pages };
}

function describeFailure(error: unknown): PdfReply {
  const isEncrypted = error instanceof Error && error.name === "PasswordException";
  return isEncrypted ? { kind: "encrypted" } : { kind: "damaged", message: readErrorMessage(error) };
}

parentPort?.postMessage(await extractPages().catch(describeFailure));
