import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { packagePath } from "../../src/base/package.js";
import { filesUnder } from "./sandbox.js";

/** The source files with a function that ran, from the reports of a command run with NODE_V8_COVERAGE and SUPERBRAIN_DEBUG. */
export function listSourcesThatRan(folder) {
  const map = new SourceMap(JSON.parse(readFileSync(packagePath("dist", "command.cjs.map"), "utf8")));
  const bundle = readFileSync(packagePath("dist", "command.cjs"), "utf8");
  const lineStarts = [0, ...Array.from(bundle.matchAll(/\n/g), ({ index }) => index + 1)];
  const sources = filesUnder(folder)
    .flatMap((path) => JSON.parse(readFileSync(path, "utf8")).result)
    .filter(({ url }) => url.endsWith("command.cjs"))
    .flatMap(({ functions }) => functions.map(({ ranges }) => ranges[0]))
    .filter(({ count, startOffset }) => count > 0 && startOffset > 0)
    .map(({ endOffset }) => {
      // A module's wrapper starts before the module's own code, but ends in it.
      const line = lineStarts.findLastIndex((start) => start < endOffset);
      return map.findEntry(line, endOffset - 2 - lineStarts[line]).originalSource?.replace("../", "") ?? "";
    });
  return [...new Set(sources)];
}
