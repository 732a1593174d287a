// npm runs this after `npm install` in a checkout, before `npm pack`, and when it installs from a git URL.
import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { ensureDependencies, root, step } from "./workspace.mjs";

/**
 * `npm i -g git+...` leaves the global package as a link to its temporary clone, then deletes that clone
 * (npm/cli#8440). With an empty folder there instead, npm unpacks the real package into it.
 * Returns that folder, if there was such a link.
 */
function replaceLinkToThisClone() {
  const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global: global, npm_config_global_prefix: prefix } = process.env;
  if (!fromGit || global !== "true" || !prefix) return undefined;
  const target = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "superbrain");
  if (!lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) return undefined;
  if (realpathSync(target) !== realpathSync(root)) return undefined;
  unlinkSync(target);
  mkdirSync(target);
  return target;
}

/** Making that link also threw away the dependencies that npm had already put there. */
function copyDependencies(target) {
  const { packages } = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  for (const [path, { dev }] of Object.entries(packages)) {
    if (path && !dev && existsSync(join(root, path))) cpSync(join(root, path), join(target, path), { recursive: true });
  }
}

// First, since npm is still unpacking dependencies through the link, into the folder that `npm ci` empties.
const globalFolder = replaceLinkToThisClone();
ensureDependencies();
step(process.execPath, ["scripts/build.mjs"]);
if (globalFolder) copyDependencies(globalFolder);
