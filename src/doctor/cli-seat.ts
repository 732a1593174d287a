import { closeSync, openSync, readSync } from "node:fs";
import { basename } from "node:path";
import { withoutColours } from "../base/colours.js";
import type { Host } from "../base/host.js";
import { findProgram, type Program } from "../process/executable.js";
import { adviseLogin, findKeyOverride } from "../seats/cli/login.js";
import { notInstalled } from "../seats/cli/not-installed.js";
import { listPerNameArgs } from "../seats/cli/per-name.js";
import { findVariant, probe } from "../seats/cli/probe.js";
import type { CliSeat } from "../seats/schemas/cli.js";
import type { Check } from "./check.js";
import { checkVersion } from "./version.js";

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
    hint: adviseLogin(seat, host) ?? `Log in to ${seat.label}.`,
  };
}

export async function checkCliSeat(seat: CliSeat, caller: Host): Promise<Check[]> {
  const host = { ...caller, env: { ...caller.env, ...seat.env } };
  const program = findProgram(seat.executable, host);
  if (!program) {
    const { message, hint } = notInstalled(seat, host);
    return [{ name: "path", status: "problem", message: message.replace(/\.$/, ""), hint }];
  }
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
  const key = findKeyOverride(seat, caller);
  if (key === undefined)
    return [path, version, await checkLogin(seat, (findVariant(seat, printed.stdout) ?? seat).login, program, caller)];
  const message = `${key} is set and overrides any subscription login, so calls are billed to that key`;
  return [path, version, { name: "login", status: "warning", message, hint: `Unset ${key} to use your subscription.` }];
}
