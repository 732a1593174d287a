import * as z from "zod";
import { clip } from "../../../base/text.js";
import type { Workspace } from "../../../material/workspace.js";
import { timeBoxed } from "../../../process/time-boxed.js";
import { findFiles } from "../find-files.js";
import { type Tool, typedTool } from "../tool.js";
import { patternText } from "./glob.js";

const DEFAULT_RESULTS = 250;
const LINE_CHARS = 500;
const FILES_AT_ONCE = 16;

const contextLines = z.int().min(0).max(100).optional();

const input = z.object({
  pattern: patternText.describe("A JavaScript regular expression, matched against each line."),
  path: z.string().optional().describe("A file or folder; the workspace by default."),
  glob: patternText.optional().describe("Only files that match, such as *.ts"),
  output_mode: z.enum(["content", "files_with_matches", "count"]).optional().describe("content by default."),
  "-i": z.boolean().optional().describe("Ignore case."),
  "-A": contextLines.describe("Lines to show after each match."),
  "-B": contextLines.describe("Lines to show before each match."),
  "-C": contextLines.describe("Lines to show on both sides."),
  head_limit: z.int().positive().max(5000).optional().describe(`Lines of output; ${DEFAULT_RESULTS} by default.`),
});
type Search = z.infer<typeof input>;

/** In grep's own form: colons mark a match and dashes its context. */
function* reportOn(name: string, lines: string[], hits: number[], search: Search): Generator<string> {
  if (search.output_mode === "files_with_matches") return yield name;
  if (search.output_mode === "count") return yield `${name}:${hits.length}`;
  const before = search["-B"] ?? search["-C"] ?? 0;
  const after = search["-A"] ?? search["-C"] ?? 0;
  const matching = new Set(hits);
  let index = 0;
  for (const hit of hits) {
    for (index = Math.max(index, hit - before); index <= hit + after && index < lines.length; index++) {
      yield [name, index + 1, clip(lines[index] ?? "", LINE_CHARS)].join(matching.has(index) ? ":" : "-");
    }
  }
}

/** Keeps several reads going, because one at a time spends most of a search waiting for the file system. */
async function* withLines(files: AsyncIterable<string>, workspace: Workspace): AsyncGenerator<[string, string[]]> {
  const reading: Promise<[string, string[]]>[] = [];
  const read = async (file: string): Promise<[string, string[]]> => [file, await workspace.lines(file).catch(() => [])];
  for await (const file of files) {
    if (reading.push(read(file)) === FILES_AT_ONCE) yield* reading.splice(0, 1);
  }
  yield* reading;
}

export function grepTool(workspace: Workspace): Tool {
  return typedTool({
    name: "Grep",
    description: "Searches text files. Files that git ignores, binary files and files over 5 MB are left out.",
    readOnly: true,
    input,
    async run(search, { signal }) {
      const { path = ".", glob = "*", head_limit = DEFAULT_RESULTS } = search;
      const expression = new RegExp(search.pattern, search["-i"] ? "i" : "");
      const found: string[] = [];
      const files = findFiles(workspace, path, glob.includes("/") ? glob : `**/${glob}`, signal);
      for await (const [file, lines] of withLines(files, workspace)) {
        signal.throwIfAborted();
        const hits = timeBoxed(() => lines.flatMap((line, index) => (expression.test(line) ? index : [])));
        if (hits.length === 0) continue;
        for (const line of reportOn(workspace.nameOf(file), lines, hits, search)) {
          if (found.length === head_limit) return `${found.join("\n")}\n[There are more; narrow the search.]`;
          found.push(line);
        }
      }
      return found.join("\n") || "No line matches.";
    },
  });
}
