import * as z from "zod";
import { clip } from "../../../base/text.js";
import type { Workspace } from "../../../material/workspace.js";
import { type Tool, typedTool } from "../tool.js";

const PAGE_LINES = 2000;
/** Below the default cap on tool output, which would take lines out of the middle. */
const PAGE_CHARS = 45_000;
const LINE_CHARS = 2000;

export const filePath = z.string().min(1).describe("Relative to the workspace, or absolute.");

export function readTool(workspace: Workspace): Tool {
  return typedTool({
    name: "Read",
    description: "Reads a text file, with line numbers. Secrets in it read [masked:KIND].",
    readOnly: true,
    input: z.object({
      file_path: filePath,
      offset: z.int().min(0).optional().describe("The first line to read, counted from 1."),
      limit: z.int().positive().optional().describe(`How many lines; ${PAGE_LINES} by default.`),
    }),
    async run({ file_path, offset, limit = PAGE_LINES }) {
      const lines = await workspace.lines(await workspace.locate(file_path));
      const first = offset || 1;
      if (first > lines.length) return lines.length === 0 ? "The file is empty." : `It has only ${lines.length} lines.`;
      let page = "";
      let next = first;
      for (const line of lines.slice(first - 1, first - 1 + limit)) {
        if (page.length > PAGE_CHARS) break;
        page += `${next++}\t${clip(line, LINE_CHARS)}\n`;
      }
      return next > lines.length
        ? page.slice(0, -1)
        : `${page}[It has ${lines.length} lines; go on with offset ${next}.]`;
    },
  });
}
