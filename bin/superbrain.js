#!/usr/bin/env node
// Loads the command's chunks together with V8's compiled code for them. Node's ES module loader and the compiling
// were half of a consultation's overhead, and Node's own compile cache needs version 22.
const { mkdirSync, readFileSync, renameSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { Script } = require("node:vm");

const chunks = join(__dirname, "..", "dist", "cli");
const cache = join(chunks, `v8-${process.versions.v8}-${process.arch}`);
const url = pathToFileURL(__filename).href;
const loaded = new Map();
const uncached = new Map();

function compiledCode(name) {
  try {
    return readFileSync(join(cache, name));
  } catch {
    return undefined;
  }
}

function load(specifier) {
  if (!specifier.startsWith("./")) return require(specifier);
  const name = specifier.slice(2);
  if (!loaded.has(name)) {
    const [filename, cachedData] = [join(chunks, name), compiledCode(name)];
    const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) uncached.set(name, script);
    loaded.set(name, { exports: {} });
    script.runInThisContext()(loaded.get(name), load, url);
  }
  return loaded.get(name).exports;
}

// Taken at the end, when it holds the functions that ran as well. The build does this once for its own Node.
process.on("exit", () => {
  try {
    if (uncached.size > 0) mkdirSync(cache, { recursive: true });
    for (const [name, script] of uncached) {
      const draft = join(cache, `${name}.${process.pid}`);
      writeFileSync(draft, script.createCachedData());
      renameSync(draft, join(cache, name));
    }
  } catch {
    // A read-only install only starts more slowly.
  }
});

load("./main.js");
