// What a user adds to the launch of a thread's program: arguments, and a settings file.
import { resolve } from "node:path";
import * as z from "zod";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { checked } from "../config/check.js";
import { parseDocument } from "../config/document.js";
import { decodeText, readBytes, type TextSource } from "../config/text-file.js";
import { createMasker } from "../privacy/secrets.js";
import type { VendorSettings } from "../seats/launch/options.js";
import type { ThreadBackend } from "./choice.js";

export interface ProgramSetup {
  cliArgs?: string[] | undefined;
  /** Claude Code's settings in JSON, or Codex's config in TOML. */
  settingsFile?: string | undefined;
}

const ACP_RESERVED_OPTIONS = ["--yolo", "-y", "--approval-mode"];

export function describeSettingsFile(name: string): TextSource {
  return { name, role: "settings file", code: "bad_config", maxBytes: 1_000_000 };
}

export async function readSettingsFile({ name, traits }: ThreadBackend, path: string): Promise<VendorSettings> {
  if (!traits.settingsFormat) {
    throw new UsageError("unsupported", `${name} takes no settings file.`, "Pass its own options with --cli-arg.");
  }
  const source = describeSettingsFile(path);
  const bytes = readBytes(source);
  if (traits.settingsFormat === "json") return checked(z.record(z.string(), z.unknown()), parseDocument(bytes, source));
  const { parse, TomlError } = await import("smol-toml");
  try {
    return parse(decodeText(bytes, source));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The parser's message quotes the lines around the fault, which may hold a key.
    throw new UsageError("bad_config", `${path}:${error.line}: this is not valid TOML.`, "Write it as config.toml is.");
  }
}

function checkArguments({ name, traits }: ThreadBackend, args: string[], host: Host): void {
  const reserved = traits.reservedOptions ?? ACP_RESERVED_OPTIONS;
  const taken = reserved.find((option) => args.some((arg) => arg.split("=")[0] === option));
  if (taken) {
    const hint = "Leave it out. Use --sandbox, --model, --fork or --settings-file where one of them fits.";
    throw new UsageError("bad_usage", `${taken} cannot be passed to ${name}, because the thread decides that.`, hint);
  }
  if (createMasker(host.env)(args.join(" ")).found.length > 0) {
    const hint = "Put it in a settings file or the environment, neither of which is stored.";
    throw new UsageError("bad_usage", `The arguments for ${name} hold a secret, and would be stored.`, hint);
  }
}

/** The setup as a thread's record holds it. */
export async function checkProgramSetup(
  backend: ThreadBackend,
  { cliArgs = [], settingsFile, endpoint }: ProgramSetup & { endpoint?: string | undefined },
  host: Host,
): Promise<{ cli_args: string[] | undefined; settings_file: string | undefined }> {
  if (endpoint !== undefined && cliArgs.length > 0) {
    const message = "A server that is already running takes no arguments.";
    throw new UsageError("bad_usage", message, "Use --settings-file, or start the server with them.");
  }
  checkArguments(backend, cliArgs, host);
  const settings_file = settingsFile === undefined ? undefined : resolve(host.cwd, expandHome(settingsFile, host));
  if (settings_file !== undefined) await readSettingsFile(backend, settings_file);
  return { cli_args: cliArgs.length > 0 ? cliArgs : undefined, settings_file };
}
