import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { Host } from "../base/host.js";

export interface Program {
  /** What was found on PATH. */
  path: string;
  /** What to spawn, and the arguments that go before the caller's. */
  command: string;
  leadingArgs: string[];
  /** A Windows batch file that could not be bypassed, so its arguments pass through cmd.exe. */
  viaCmd: boolean;
}

function readVariable(host: Host, name: string): string | undefined {
  if (host.platform !== "win32") return host.env[name];
  return Object.entries(host.env).findLast(([key]) => key.toUpperCase() === name)?.[1];
}

function isProgram(path: string, host: Host): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    if (host.platform !== "win32") accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A relative entry is skipped: it would run whatever the working folder holds under that name. */
function listPathFolders(host: Host): string[] {
  const entries = (readVariable(host, "PATH") ?? "").split(host.platform === "win32" ? ";" : ":");
  return entries.map((entry) => entry.replace(/^"(.*)"$/, "$1")).filter((entry) => isAbsolute(entry));
}

function addExtensions(path: string, host: Host): string[] {
  if (host.platform !== "win32") return [path];
  const extensions = (readVariable(host, "PATHEXT") ?? ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";").filter(Boolean);
  return extensions.some((extension) => path.toLowerCase().endsWith(extension))
    ? [path]
    : extensions.map((extension) => path + extension);
}

/** npm, pnpm and Yarn shims all end by handing `%*` to one file named from the shim's own folder. */
function bypassShim(shim: string, host: Host): Program | undefined {
  const text = readFileSync(shim, "utf8");
  const relative = [...text.matchAll(/"%(?:dp0%|~dp0)\\?([^"\r\n]+)"\s+%\*/g)].at(-1)?.[1];
  if (relative === undefined) return undefined;
  const target = join(dirname(shim), ...relative.split("\\"));
  if (!isProgram(target, host)) return undefined;
  if (/\.exe$/i.test(target)) return { path: shim, command: target, leadingArgs: [], viaCmd: false };
  if (!/\bnode(\.exe)?\b/i.test(text)) return undefined;
  const node = findProgram("node.exe", host, [dirname(shim), ...listPathFolders(host)])?.command ?? process.execPath;
  return { path: shim, command: node, leadingArgs: [target], viaCmd: false };
}

export function findProgram(name: string, host: Host, folders: string[] = listPathFolders(host)): Program | undefined {
  const places = /[\\/]/.test(name) ? [resolve(host.cwd, name)] : folders.map((folder) => join(folder, name));
  const path = places.flatMap((place) => addExtensions(place, host)).find((candidate) => isProgram(candidate, host));
  if (path === undefined) return undefined;
  const isBatchFile = host.platform === "win32" && /\.(cmd|bat)$/i.test(path);
  return (
    (isBatchFile ? bypassShim(path, host) : undefined) ?? { path, command: path, leadingArgs: [], viaCmd: isBatchFile }
  );
}

/** Why the system could not deliver these arguments whole, if it could not. */
export function argumentProblem(
  program: Program,
  args: readonly string[],
  platform: NodeJS.Platform,
): string | undefined {
  if (platform === "win32") {
    // Quoting adds a backslash to each quote and may double each backslash.
    const length = [program.command, ...program.leadingArgs, ...args].reduce(
      (sum, arg) => sum + arg.length + 3 + (arg.match(/["\\]/g)?.length ?? 0),
      0,
    );
    if (program.viaCmd && args.some((arg) => /[\r\n]/.test(arg))) return "a .cmd file cannot be given a line break";
    const limit = program.viaCmd ? 8000 : 32_000;
    return length > limit
      ? `its command line would be ${length} characters, and Windows allows about ${limit}`
      : undefined;
  }
  // Linux limits each argument to 128 KiB with its NUL; macOS limits all of them, with the environment, to 1 MiB.
  const limit = platform === "linux" ? 131_071 : 500_000;
  const longest = Math.max(0, ...args.map((arg) => Buffer.byteLength(arg)));
  return longest > limit ? `one argument would be ${longest} bytes, and the system allows ${limit}` : undefined;
}
