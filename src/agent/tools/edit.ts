import * as z from "zod";
import type { Workspace } from "../../material/workspace.js";
import { type Tool, typedTool } from "../../seats/loop/tool.js";
import { filePath } from "../../seats/loop/tools/read.js";
import { changeFile } from "./change-file.js";

export function editTool(workspace: Workspace): Tool {
  return typedTool({
    name: "Edit",
    description: "Replaces exact text in a file. Leave out the line numbers that Read shows, and any masked secret.",
    readOnly: false,
    input: z.object({
      file_path: filePath,
      old_string: z.string().min(1).describe("Must occur exactly once, unless replace_all is set."),
      new_string: z.string(),
      replace_all: z.boolean().optional(),
    }),
    run: ({ file_path, old_string, new_string, replace_all }, context) =>
      changeFile(workspace, file_path, context, (text) => {
        // Read shows no carriage returns, so the model cannot know of them.
        const usesCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
        const inFileStyle = (part: string): string => (usesCrlf ? part.replace(/\r?\n/g, "\r\n") : part);
        const pieces = text.split(inFileStyle(old_string));
        if (pieces.length === 1)
          throw new Error(`old_string is not in ${file_path}. Read it, and copy the text exactly.`);
        if (pieces.length > 2 && !replace_all) {
          throw new Error(`old_string occurs ${pieces.length - 1} times. Include more text, or set replace_all.`);
        }
        return pieces.join(inFileStyle(new_string));
      }),
  });
}
