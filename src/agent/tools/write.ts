import * as z from "zod";
import { type Tool, typedTool } from "../tool.js";
import type { Workspace } from "../workspace.js";
import { saveFile } from "./change-file.js";
import { filePath } from "./read.js";

export function writeTool(workspace: Workspace): Tool {
  return typedTool({
    name: "Write",
    description: "Creates a file, with its folders, or replaces all of one. To change a part, use Edit.",
    readOnly: false,
    input: z.object({ file_path: filePath, content: z.string() }),
    async run({ file_path, content }, context) {
      const path = await workspace.locate(file_path);
      const before = await workspace.load(path).catch(() => undefined);
      return saveFile(workspace, path, before?.text, content, context);
    },
  });
}
