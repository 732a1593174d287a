import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { transform } from "esbuild";

/** Each of these starts as one file with everything that it needs, in place of dozens. A chunk goes to the first. */
const QUICK_STARTS = ["src/cli/main.ts", "src/cli/run-command.ts", "src/cli/actions/consult.ts"];

/** Which file each chunk goes into. */
function filesFor(outputs) {
  const files = new Map();
  for (const entryPoint of QUICK_STARTS) {
    const first = Object.keys(outputs).find((path) => outputs[path].entryPoint === entryPoint);
    const needed = new Set([first]);
    for (const path of needed) {
      if (!files.has(basename(path))) files.set(basename(path), basename(first));
      for (const { path: next, kind, external } of outputs[path].imports)
        if (kind === "import-statement" && !external) needed.add(next);
    }
  }
  return (chunk) => files.get(chunk) ?? chunk;
}

/** Writes esbuild's ES module chunks as the functions that bin/superbrain.js loads. */
export async function writeChunks({ outputFiles, metafile }, folder) {
  const fileOf = filesFor(metafile.outputs);
  const names = new Set(outputFiles.map(({ path }) => basename(path)));
  const options = {
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__url" },
    minifyWhitespace: true,
  };
  const contents = new Map();
  for (const { path, text } of outputFiles) {
    const { code } = await transform(text, options);
    const linked = code.replace(/require\("\.\/([^"]+)"\)/g, (call, chunk) =>
      names.has(chunk) ? `require("./${fileOf(chunk)}#${chunk}")` : call,
    );
    const file = fileOf(basename(path));
    contents.set(file, `${contents.get(file) ?? ""}"${basename(path)}"(module,require,__url){${linked}},\n`);
  }
  mkdirSync(folder, { recursive: true });
  for (const [file, functions] of contents) writeFileSync(join(folder, file), `"use strict";({\n${functions}})`);
}
