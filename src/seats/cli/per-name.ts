import * as z from "zod";
import type { Host } from "../../base/host.js";
import type { Program } from "../../process/executable.js";
import type { Failed } from "../events.js";
import { fill } from "../launch/template.js";
import { findReason } from "../parsing/failure.js";
import type { CliSeat } from "../schemas/cli.js";
import { failed } from "../seat-error.js";
import { probe } from "./probe.js";
import { explainShim } from "./shim.js";

const namesSchema = z.lazy(() =>
  z.union([
    z.array(z.object({ name: z.string() })).transform((list) => list.map(({ name }) => name)),
    z.object({ mcpServers: z.record(z.string(), z.unknown()) }).transform(({ mcpServers }) => Object.keys(mcpServers)),
  ]),
);
/** A banner may come first. */
const JSON_START = /^(?:\[(?=\s*[{\]])|\{(?=\s*"mcpServers"))/m;

function parseNames(stdout: string): string[] | undefined {
  try {
    return namesSchema.parse(JSON.parse(stdout.slice(stdout.search(JSON_START))));
  } catch {
    return undefined;
  }
}

function buildArgs(names: string[], args: string[], entry: string | undefined): string[] {
  const forName = (template: string, name: string): string => fill(template, { name, name_json: JSON.stringify(name) });
  if (entry === undefined) return names.flatMap((name) => args.map((arg) => forName(arg, name)));
  // Codex splits a key at every dot, so a name that has one fits only in a table, and of several tables it keeps the last.
  const entries = names.map((name) => forName(entry, name)).join(",");
  return names.length > 0 ? args.map((arg) => fill(arg, { entries })) : [];
}

/** The arguments that switch off each thing that the program lists. Without the list, the seat must not run. */
export async function listPerNameArgs(
  seat: CliSeat,
  program: Program,
  host: Host,
  signal: AbortSignal,
  cwd?: string,
): Promise<string[] | Failed> {
  if (!seat.per_name) return [];
  const { list_args, args, entry } = seat.per_name;
  const { ok, stdout, stderr } = await probe(seat, program, list_args, host, signal, cwd);
  const names = ok ? parseNames(stdout) : undefined;
  if (names) return buildArgs(names, args, entry);
  const shim = explainShim(seat, stderr);
  if (shim) return failed("exit_failure", shim.message, shim.hint);
  // stdout is left out of the message: Codex lists its servers with their secrets.
  const command = [seat.executable, ...list_args].join(" ");
  return failed(
    "exit_failure",
    `It cannot be started, because "${command}" did not list what must be switched off: ${findReason(stderr, "") ?? "it gave no reason"}`,
    `Run "${command}" and fix what it reports.`,
  );
}
