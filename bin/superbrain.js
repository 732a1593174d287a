#!/usr/bin/env node
// Loads the command's chunks together with V8's compiled code for them. Node's ES module loader and the compiling
// were half of a consultation's overhead, and Node's own compile cache needs version 22.
const { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { Script } = require("node:vm");

const folder = join(__dirname, "..", "dist", "cli");
// Compiled code fits one build of Node, and holds only the functions that ran, so each command keeps its own.
const build = `${process.version}-${process.platform}-${process.arch}-${statSync(process.execPath).size}`;
const cache = join(folder, "compiled", build, /^[a-z][a-z-]*$/.exec(process.argv[2] ?? "")?.[0] ?? "help");
const url = pathToFileURL(__filename).href;
const files = new Map();
const loaded = new Map();
const uncached = new Map();

function compiledCode(name) {
  try {
    return readFileSync(join(cache, name));
  } catch {
    return undefined;
  }
}

/** A file holds one chunk, or several that are always needed together. */
function chunksIn(file) {
  if (!files.has(file)) {
    const [filename, cachedData] = [join(folder, file), compiledCode(file)];
    const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) uncached.set(file, script);
    files.set(file, script.runInThisContext());
  }
  return files.get(file);
}

/** Takes "./FILE#CHUNK", or the name of a module of Node's. */
function load(specifier) {
  if (!specifier.startsWith("./")) return require(specifier);
  if (!loaded.has(specifier)) {
    const [file, chunk] = specifier.slice(2).split("#");
    loaded.set(specifier, { exports: {} });
    chunksIn(file)[chunk](loaded.get(specifier), load, url);
  }
  return loaded.get(specifier).exports;
}

// Taken after a run that went well. The build does this once, for `consult` on its own Node.
process.on("exit", (code) => {
  if (code !== 0 || uncached.size === 0) return;
  try {
    mkdirSync(cache, { recursive: true });
    for (const [name, script] of uncached) {
      const draft = join(cache, `${name}.${process.pid}`);
      writeFileSync(draft, script.createCachedData());
      renameSync(draft, join(cache, name));
    }
  } catch {
    // A read-only install only starts more slowly.
  }
});

load("./main.js#main.js");
