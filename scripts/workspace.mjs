// What the set-up scripts share: where the checkout is, and how to bring its dependencies and bundle up to date.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Runs a step with its output on stderr, so that stdout stays the product's, and exits if it fails. */
export function step(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], ...options });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** `node` runs npm and the packages' install scripts, which may need a newer Node.js than ours. */
export function npm(args, { node = process.execPath, ...options } = {}) {
  // During `npm i -g` these would turn our own install into a global one.
  const globalSettings = /^npm_config_(global|prefix|global_prefix|location|install_links|dry_run)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !globalSettings.test(name)));
  if (node !== process.execPath) env.PATH = [dirname(node), env.PATH].join(delimiter);
  const cli = process.env.npm_execpath;
  if (cli?.endsWith("npm-cli.js")) step(node, [cli, ...args], { env, ...options });
  else step("npm", args, { env, shell: process.platform === "win32", ...options });
}

function modifiedAt(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.mtimeMs ?? 0;
  return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => modifiedAt(join(path, name))));
}

function readManifest(folder) {
  const path = join(root, folder, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

/** A pull may add a package, or pin another version of one. */
export function ensureDependencies() {
  const { dependencies, devDependencies } = readManifest(".");
  const pins = Object.entries({ ...dependencies, ...devDependencies });
  if (pins.every(([name, version]) => readManifest(`node_modules/${name}`).version === version)) return;
  npm(["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"]);
}

export function ensureBundle() {
  const inputs = ["src", "scripts/build.mjs", "package.json"].map((path) => modifiedAt(join(root, path)));
  if (modifiedAt(join(root, "dist/THIRD-PARTY-LICENSES.txt")) > Math.max(...inputs)) return;
  step(process.execPath, ["scripts/build.mjs"]);
}
