import * as z from "zod";
import { counted } from "../../base/text.js";
import type { Converted } from "./document.js";

const lines = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(""))]);

const outputSchema = z.object({
  text: lines.optional(),
  data: z.record(z.string(), z.unknown()).optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
  traceback: z.array(z.string()).optional(),
});

const notebookSchema = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: lines, outputs: z.array(outputSchema).default([]) })),
});

/** Markdown cells can hold a pasted picture as an address. */
const EMBEDDED_IMAGE = /data:image\/[\w.+-]{1,30};base64,[A-Za-z\d+/=]+/g;
/** An output comes in several forms, and the first of these that it has is sent. */
const TEXT_TYPES = ["text/markdown", "text/latex", "text/plain", "text/html"];

function renderOutput({ text, data = {}, ename, evalue, traceback }: z.infer<typeof outputSchema>): string {
  if (text !== undefined) return text;
  if (ename !== undefined) return traceback?.length ? traceback.join("\n") : `${ename}: ${evalue ?? ""}`;
  const [shown] = TEXT_TYPES.flatMap((type) => lines.safeParse(data[type]).data ?? []);
  const omitted = Object.keys(data).filter((type) => !TEXT_TYPES.includes(type));
  return [shown ?? [], omitted.map((type) => `[${type} left out]`)].flat().join("\n");
}

function parseNotebook(json: string): z.infer<typeof notebookSchema> | undefined {
  try {
    return notebookSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** Undefined when the text is not a Jupyter notebook, as after a merge conflict. */
export function convertNotebook(json: string): Converted | undefined {
  const cells = parseNotebook(json)?.cells;
  if (!cells) return undefined;
  const blocks = cells.flatMap(({ cell_type, source, outputs }, index) => [
    `[cell ${index + 1}: ${cell_type}]\n${source}`,
    ...outputs.map((output) => `[output of cell ${index + 1}]\n${renderOutput(output)}`),
  ]);
  const text = blocks.map((block) => `${block.trimEnd()}\n`).join("\n");
  return {
    text: text.replace(EMBEDDED_IMAGE, "[image left out]"),
    notes: [`was sent as its ${counted(cells.length, "cell")} and their text outputs, with no images or metadata`],
  };
}
