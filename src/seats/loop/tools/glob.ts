import * as z from "zod";
import type { Workspace } from "../../../material/workspace.js";
import { findFiles } from "../find-files.js";
import { type Tool, typedTool } from "../tool.js";

const MAX_FILES = 500;

export const patternText = z.string().min(1).max(1000);

export function globTool(workspace: Workspace): Tool {
  return typedTool({
    name: "Glob",
    description: "Lists the files that match a glob, in name order. Files that git ignores are left out.",
    readOnly: true,
    input: z.object({
      pattern: patternText.describe("Such as src/**/*.ts"),
      path: z.string().optional().describe("The folder where the pattern starts; the workspace by default."),
    }),
    async run({ pattern, path = "." }, { signal }) {
      const names: string[] = [];
      for await (const file of findFiles(workspace, path, pattern, signal)) {
        if (names.length === MAX_FILES) return `${names.join("\n")}\n[There are more; narrow the pattern.]`;
        names.push(workspace.nameOf(file));
      }
      return names.join("\n") || "No file matches.";
    },
  });
}
