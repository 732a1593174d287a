import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { basename, join } from "node:path";
import { withoutColours } from "../base/colours.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { clip } from "../base/text.js";
import type { Captured } from "../process/capture.js";
import { findProgram, type Program } from "../process/executable.js";
import { listPerNameArgs } from "../seats/cli/per-name.js";
import { findVariant, probe } from "../seats/cli/probe.js";
import { findReason } from "../seats/parsing/failure.js";
import type { CliSeat } from "../seats/schemas/cli.js";
import type { Check } from "./check.js";

/** Where installers put programs without always putting the folder on PATH. */
const USUAL_FOLDERS = [
  "~/.local/bin",
  "~/.npm-global/bin",
  "~/.bun/bin",
  "~/.volta/bin",
  "~/.local/share/pnpm",
  "~/AppData/Roaming/npm",
];

function nvmFolders(host: Host): string[] {
  const versions = expandHome("~/.nvm/versions/node", host);
  try {
    return readdirSync(versions).map((version) => join(versions, version, "bin"));
  } catch {
    return [];
  }
}

function missing(seat: CliSeat, host: Host): Check {
  const folders = [...(seat.search_paths ?? []), ...USUAL_FOLDERS].map((folder) => expandHome(folder, host));
  const elsewhere = findProgram(seat.executable, host, [...folders, ...nvmFolders(host)]);
  if (elsewhere) {
    return {
      name: "path",
      status: "problem",
      message: `${elsewhere.path} is not on PATH`,
      hint: "Add its folder to PATH, or set the seat's executable to that path.",
    };
  }
  const message = /[\\/]/.test(seat.executable)
    ? `${seat.executable} is missing or not executable`
    : `${seat.executable} is not installed`;
  return {
    name: "path",
    status: "problem",
    message,
    hint: seat.install_hint ? `Run: ${seat.install_hint}` : "Install it, or correct the seat's executable.",
  };
}

/** The program that a script's first line names. */
function readInterpreter({ path }: Program): string | undefined {
  const head = Buffer.alloc(256);
  try {
    const file = openSync(path, "r");
    readSync(file, head);
    closeSync(file);
  } catch {
    return undefined;
  }
  return /^#!\s*(?:\S*\/env\s+(?:-S\s*)?)?([^\s\0]+)/.exec(head.toString())?.[1];
}

async function checkInterpreter(seat: CliSeat, program: Program, host: Host): Promise<Check | undefined> {
  const name = host.platform === "win32" ? undefined : readInterpreter(program);
  if (name === undefined) return undefined;
  const interpreter = findProgram(name, host);
  if (!interpreter) {
    return {
      name: "interpreter",
      status: "problem",
      message: `it needs ${name}, which was not found`,
      hint: `Install ${basename(name)} and put it on PATH, or reinstall ${seat.label}.`,
    };
  }
  if (!seat.min_node || basename(name) !== "node") return undefined;
  const version = /^v(\d+\.\d+\S*)/.exec((await probe(seat, interpreter, ["--version"], host)).stdout)?.[1];
  if (version === undefined || version.localeCompare(seat.min_node, "en", { numeric: true }) >= 0) return undefined;
  const message = `it needs Node ${seat.min_node} or later, and ${interpreter.path} is ${version}`;
  return { name: "interpreter", status: "problem", message, hint: "Put a newer Node first on PATH." };
}

function checkVersion(seat: CliSeat, { ok, stdout, stderr, ending }: Captured): Check {
  if (ok)
    return {
      name: "version",
      status: "ok",
      message: clip(
        withoutColours(stdout || stderr)
          .trim()
          .split("\n")[0] || "none printed",
        100,
      ),
    };
  const reason =
    ending === "timeout" ? "it did not finish" : clip(findReason(stderr, stdout) ?? "it gave no reason", 200);
  // A preset's program is known to have --version; a user's own may not.
  if (!seat.install_hint) return { name: "version", status: "not_checked", message: `--version failed: ${reason}` };
  return {
    name: "version",
    status: "problem",
    message: `--version failed: ${reason}`,
    hint: `Reinstall it: ${seat.install_hint}`,
  };
}

/** The output is matched and never shown: it may hold an email address or part of a key. */
async function checkLogin(seat: CliSeat, login: CliSeat["login"], program: Program, host: Host): Promise<Check> {
  if (!login) return { name: "login", status: "not_checked", message: "it has no free login check" };
  const { stdout, stderr, ending } = await probe(seat, program, login.args, host);
  const says = (pattern: string): boolean => new RegExp(pattern, "m").test(withoutColours(`${stdout}\n${stderr}`));
  if (says(login.logged_in)) return { name: "login", status: "ok", message: "a login or key is set up" };
  if (typeof ending === "string" || (login.logged_out !== undefined && !says(login.logged_out))) {
    return { name: "login", status: "not_checked", message: "its login check gave no clear result" };
  }
  return {
    name: "login",
    status: "problem",
    message: "not logged in",
    hint: seat.login_hint ? `Run: ${seat.login_hint}` : `Log in to ${seat.label}.`,
  };
}

export async function checkCliSeat(seat: CliSeat, caller: Host): Promise<Check[]> {
  const host = { ...caller, env: { ...caller.env, ...seat.env } };
  const program = findProgram(seat.executable, host);
  if (!program) return [missing(seat, host)];
  const path: Check = { name: "path", status: "ok", message: program.path };
  const unrunnable = await checkInterpreter(seat, program, host);
  if (unrunnable) return [path, unrunnable];

  const printed = await probe(seat, program, ["--version"], caller);
  const version = checkVersion(seat, printed);
  if (version.status === "problem") return [path, version];
  const unlisted = await listPerNameArgs(seat, program, caller, new AbortController().signal);
  if (!Array.isArray(unlisted))
    return [
      path,
      version,
      { name: "isolation", status: "problem", message: unlisted.error.message, hint: unlisted.error.hint },
    ];
  const key = seat.key_env?.find((name) => host.env[name]);
  if (key === undefined)
    return [path, version, await checkLogin(seat, (findVariant(seat, printed.stdout) ?? seat).login, program, caller)];
  const message = `${key} is set and overrides any subscription login, so calls are billed to that key`;
  return [path, version, { name: "login", status: "warning", message, hint: `Unset ${key} to use your subscription.` }];
}
