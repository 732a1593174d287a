import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { emitDeclarations } from "./declarations.mjs";
import { root } from "./workspace.mjs";

const dist = join(root, "dist");

/** What a plain consultation loads, in a terminal too. The command finds every other package in node_modules. */
const BUNDLED = [
  // The exception: its adapter is the default export of an ES module, which the bundle's require() would miss.
  "@bomb.sh/tab",
  "@exodus/bytes",
  "commander",
  "execa",
  "fastest-levenshtein",
  "jsonc-parser",
  "log-update",
  "p-limit",
  "string-width",
  "tmp",
  "wrap-ansi",
  "zod",
];

function readLicences(inputs) {
  const folders = new Set(inputs.map((path) => /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//.exec(path)?.[1]));
  folders.delete(undefined);
  return [...folders].sort().map((relative) => {
    const folder = join(root, relative);
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : ""}\n`;
  });
}

const common = { absWorkingDir: root, bundle: true, metafile: true, logLevel: "warning" };
const forNode = { ...common, platform: "node", target: "node20.19", sourcemap: true };

/** The library and the small helper programs: ES modules that import every package from node_modules. */
function buildModules() {
  return build({
    ...forNode,
    entryPoints: {
      index: "src/index.ts",
      reaper: "src/cli/reaper-main.ts",
      "pdf-worker": "src/material/read/pdf-worker.ts",
      "demo-seat": "src/cli/demo-seat-main.ts",
      "slow-demo-seat": "src/cli/slow-demo-seat-main.ts",
    },
    outdir: dist,
    format: "esm",
    splitting: true,
    packages: "external",
  });
}

/** One CommonJS file, since V8's compiled code can be cached for that on Node 20. */
async function buildCommand(entry, name) {
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const packages = Object.keys({ ...dependencies, ...optionalDependencies });
  const outfile = join(dist, name);
  const result = await build({
    ...forNode,
    entryPoints: [entry],
    outfile,
    format: "cjs",
    external: packages.filter((name) => !BUNDLED.includes(name)),
    // Its "main" is a UMD build whose requires no bundler can follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    // A cached script cannot call import(), so a package is loaded by require(), just as lazily.
    // Templates become strings, so that only regular expressions are left with characters beyond ASCII.
    supported: { "dynamic-import": false, "template-literal": false },
    define: { "import.meta.url": "importMetaUrl" },
    banner: { js: '"use strict";const importMetaUrl=require("node:url").pathToFileURL(__filename).href;' },
    minify: true,
    lineLimit: 200,
    legalComments: "none",
  });
  // One such character makes V8 hold the whole source at two bytes a character. Short lines keep the source map true.
  const escapeCharacter = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(outfile, readFileSync(outfile, "utf8").replace(/[\u0080-\uffff]/g, escapeCharacter));
  return result;
}

/** The inspector's script and style sheet, for browsers. */
async function buildPage() {
  const result = await build({
    ...common,
    entryPoints: [
      { in: "src/inspector/page/main.tsx", out: "page" },
      { in: "src/inspector/page/styles/page.css", out: "page" },
    ],
    outdir: join(dist, "inspector"),
    format: "iife",
    platform: "browser",
    target: ["chrome123", "firefox125", "safari17.5"],
    minify: true,
    legalComments: "none",
  });
  // `show --html` hands this script to other people, so it carries its own notices.
  const notices = readLicences(Object.keys(result.metafile.inputs)).join("\n").replaceAll("\r", "");
  appendFileSync(join(dist, "inspector/page.js"), notices.replace(/^/gm, "// "));
  return result;
}

rmSync(dist, { recursive: true, force: true });
const builds = await Promise.all([
  buildModules(),
  buildCommand("src/cli/main.ts", "command.cjs"),
  buildCommand("src/cli/consult-main.ts", "consult.cjs"),
  buildPage(),
]);
const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
emitDeclarations(join(dist, "types"));
writeFileSync(join(dist, "help.txt"), execFileSync(process.execPath, [join(root, "bin/superbrain.js"), "-h"]));
// Written last, so that it also marks a build that finished.
writeFileSync(join(dist, "THIRD-PARTY-LICENSES.txt"), readLicences(inputs).join(`\n${"-".repeat(80)}\n\n`));
