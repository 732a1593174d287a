import * as z from "zod";
import type { Workspace } from "../../material/workspace.js";
import { type Tool, typedTool } from "../../seats/loop/tool.js";
import { filePath } from "../../seats/loop/tools/read.js";
import { saveFile } from "./change-file.js";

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
