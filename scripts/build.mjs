import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { emitDeclarations } from "./declarations.mjs";
import { root } from "./workspace.mjs";

const dist = join(root, "dist");

function licencesOf(inputs) {
  const folders = new Set(inputs.map((path) => /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//.exec(path)?.[1]));
  folders.delete(undefined);
  return [...folders].sort().map((relative) => {
    const folder = join(root, relative);
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : ""}\n`;
  });
}

rmSync(dist, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    reaper: "src/cli/reaper-main.ts",
    "thread-owner": "src/cli/thread-owner-main.ts",
    "background-run": "src/cli/background-run-main.ts",
    "demo-seat": "src/cli/demo-seat-main.ts",
  },
  outdir: dist,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  // jsonc-parser's "main" is a UMD build whose requires no bundler can follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  external: ["@photostructure/sqlite", "node:sqlite", "bufferutil", "utf-8-validate"],
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
});
writeFileSync(
  join(dist, "THIRD-PARTY-LICENSES.txt"),
  licencesOf(Object.keys(metafile.inputs)).join(`\n${"-".repeat(80)}\n\n`),
);
emitDeclarations(join(dist, "types"));
