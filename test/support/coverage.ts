import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { basename } from "node:path";
import { packagePath } from "../../src/base/package.js";
import { filesUnder } from "./sandbox.js";

function listSources({ url, functions }) {
  const path = packagePath("dist", basename(url));
  const map = new SourceMap(JSON.parse(readFileSync(`${path}.map`, "utf8")));
  const lineStarts = [0, ...Array.from(readFileSync(path, "utf8").matchAll(/\n/g), ({ index }) => index + 1)];
  return functions
    .map(({ ranges }) => ranges[0])
    .filter(({ count, startOffset }) => count > 0 && startOffset > 0)
    .map(({ endOffset }) => {
      // A module's wrapper starts before the module's own code, but ends in it.
      const line = lineStarts.findLastIndex((start) => start < endOffset);
      return map.findEntry(line, endOffset - 2 - lineStarts[line]).originalSource?.replace("../", "") ?? "";
    });
}

/** The source files with a function that ran, from the reports of a command run with NODE_V8_COVERAGE and SUPERBRAIN_DEBUG. */
export function listSourcesThatRan(folder) {
  const sources = filesUnder(folder)
    .flatMap((path) => JSON.parse(readFileSync(path, "utf8")).result)
    .filter(({ url }) => /\/dist\/(command|consult)\.cjs$/.test(url))
    .flatMap(listSources);
  return [...new Set(sources)];
}
