import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { writeChunks } from "./chunks.mjs";
import { emitDeclarations } from "./declarations.mjs";
import { warmUp } from "./warm-up.mjs";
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

/**
 * Libraries import zod in a way that keeps all of it, messages in fifty languages included. They get a copy of their
 * own, so that a consultation loads only the part that we use.
 */
const librariesZod = {
  name: "libraries-zod",
  setup(bundler) {
    bundler.onResolve({ filter: /^(zod|\.)/ }, async ({ path, importer, resolveDir, kind, pluginData }) => {
      const isLibrary = importer.includes("node_modules") && path.startsWith("zod");
      if (pluginData === "resolving" || !(isLibrary || pluginData === "copy")) return undefined;
      const found = await bundler.resolve(path, { resolveDir, kind, pluginData: "resolving" });
      return { path: found.path, sideEffects: found.sideEffects, suffix: "?copy" };
    });
    bundler.onLoad({ filter: /node_modules.zod./ }, ({ path, suffix }) =>
      suffix ? { contents: readFileSync(path), pluginData: "copy" } : undefined,
    );
  },
};

const common = {
  plugins: [librariesZod],
  absWorkingDir: root,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  alias: {
    // Its "main" is a UMD build whose requires no bundler can follow.
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    // ndjson's copy of what Node has loaded already.
    "readable-stream": "node:stream",
  },
  external: ["@photostructure/sqlite", "node:sqlite", "bufferutil", "utf-8-validate"],
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
};

/** The library and the background processes, as ES modules. */
function buildModules() {
  return build({
    ...common,
    entryPoints: {
      index: "src/index.ts",
      reaper: "src/cli/reaper-main.ts",
      "thread-owner": "src/cli/thread-owner-main.ts",
      "background-run": "src/cli/background-run-main.ts",
      "demo-seat": "src/cli/demo-seat-main.ts",
      "slow-demo-seat": "src/cli/slow-demo-seat-main.ts",
    },
    outdir: dist,
    // Bundled CommonJS packages call require() for Node's own modules.
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
  });
}

/** The command, split the same way, with each chunk turned into a function for the loader in bin/. */
async function buildCommand() {
  const result = await build({ ...common, entryPoints: ["src/cli/main.ts"], outdir: join(dist, "cli"), write: false });
  await writeChunks(result, join(dist, "cli"));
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
    splitting: false,
    format: "iife",
    platform: "browser",
    target: ["chrome123", "firefox125", "safari17.5"],
    minifyIdentifiers: true,
  });
  // `show --html` hands this script to other people, so it carries its own notices.
  const notices = licencesOf(Object.keys(result.metafile.inputs)).join("\n").replaceAll("\r", "");
  appendFileSync(join(dist, "inspector/page.js"), notices.replace(/^/gm, "// "));
  return result;
}

rmSync(dist, { recursive: true, force: true });
const builds = await Promise.all([buildModules(), buildCommand(), buildPage()]);
const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
emitDeclarations(join(dist, "types"));
warmUp();
writeFileSync(join(dist, "help.txt"), execFileSync(process.execPath, [join(root, "bin/superbrain.js"), "-h"]));
// Written last, so that it also marks a build that finished.
writeFileSync(join(dist, "THIRD-PARTY-LICENSES.txt"), licencesOf(inputs).join(`\n${"-".repeat(80)}\n\n`));
