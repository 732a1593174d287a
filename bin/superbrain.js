#!/usr/bin/env node
// Runs the command's bundle with V8's compiled code from an earlier run. Node's own compile cache needs version 22.
const { mkdirSync, readFileSync, renameSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");

const dist = join(__dirname, "..", "dist");
const args = process.argv.slice(2);
const bundle = join(dist, args[0] === "consult" ? "consult.cjs" : "command.cjs");

/** The build saves the help as commander prints it, 80 columns wide. */
function findReadyAnswer() {
  if (args.length !== 1) return undefined;
  if (args[0] === "--version") return `${require("../package.json").version}\n`;
  if (args[0] === "--help" && (process.stdout.columns || 80) >= 80) return readFileSync(join(dist, "help.txt"));
  return undefined;
}

/** V8 crashes on damaged code, and checks only the length of the source that the code was compiled from. */
function computeChecksum(source, code) {
  const hash = require("node:crypto").createHash("sha1");
  return hash.update(`${process.execPath} ${process.version} ${process.arch}`).update(source).update(code).digest();
}

function readCache(path, source) {
  try {
    const bytes = readFileSync(path);
    const [code, checksum] = [bytes.subarray(0, -20), bytes.subarray(-20)];
    return checksum.equals(computeChecksum(source, code)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(path, source, script) {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const code = script.createCachedData();
    writeFileSync(`${path}.${process.pid}`, Buffer.concat([code, computeChecksum(source, code)]));
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // A read-only install only starts more slowly.
  }
}

function runCached() {
  const { Script } = require("node:vm");
  // A cache holds only the functions that ran, so each command has its own, saved after a run that did real work.
  const cache = join(dist, "cache", /^[a-z][a-z-]*$/.exec(args[0] ?? "")?.[0] ?? "help");
  const doesWork = !args.some((arg) => ["-h", "--help", "--dry-run", "--detach"].includes(arg));
  const source = readFileSync(bundle);
  const cachedData = readCache(cache, source);
  const script = new Script(`(function(require,__filename){${source}\n})`, { filename: bundle, cachedData });
  if (doesWork && (!cachedData || script.cachedDataRejected))
    process.on("exit", (code) => code === 0 && writeCache(cache, source, script));
  script.runInThisContext()(require, bundle);
}

const answer = findReadyAnswer();
if (answer !== undefined) process.stdout.on("error", () => {}).write(answer);
else if (process.env.SUPERBRAIN_DEBUG || process.sourceMapsEnabled) {
  // Node applies source maps only to what it loads itself.
  process.setSourceMapsEnabled(true);
  require(bundle);
} else runCached();
