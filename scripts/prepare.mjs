// npm runs this after `npm install` in a checkout, before `npm pack`, and when it installs from a git URL.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { ensureDependencies, root, step } from "./workspace.mjs";

/**
 * `npm i -g git+...` leaves the global package as a link to its temporary clone, then deletes that clone
 * (npm/cli#8440). With an empty folder there instead, npm unpacks the real package into it.
 */
function replaceLinkToThisClone() {
  const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global: global, npm_config_global_prefix: prefix } = process.env;
  if (!fromGit || global !== "true" || !prefix) return;
  const target = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "superbrain");
  if (!lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (realpathSync(target) !== realpathSync(root)) return;
  unlinkSync(target);
  mkdirSync(target);
}

ensureDependencies();
step(process.execPath, ["scripts/build.mjs"]);
replaceLinkToThisClone();
