import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Host } from "../../base/host.js";
import { findProgram, type Program } from "../../process/executable.js";
import type { Launch } from "../../process/launch.js";
import type { CliSeat } from "../schemas/cli.js";
import type { SeatLaunch } from "./options.js";

export function findSeatProgram({ executable, env }: CliSeat, host: Host): Program | undefined {
  return findProgram(executable, { ...host, env: { ...host.env, ...env } });
}

/** Writes the launch's files into `dir`, and returns the command to run in `cwd`. */
export function prepareLaunch(program: Program, { args, env, files }: SeatLaunch, dir: string, cwd = dir): Launch {
  for (const [name, content] of Object.entries(files)) {
    const path = join(dir, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, content, { mode: 0o600 });
  }
  return { command: program.command, args: [...program.leadingArgs, ...args], cwd, env };
}
