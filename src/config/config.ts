// Which config applies.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { parseDocument } from "./document.js";
import { buildDefaultConfig, type Config, parseConfig } from "./parse.js";
import { findRepositoryConfig, userConfigPath } from "./paths.js";
import { readBytes } from "./text-file.js";
import { describeConfigFile, hasTrustRecord, readIfTrusted } from "./trust.js";

export type { Config };

function parseFile(path: string, host: Host, bytes = readBytes(describeConfigFile(path))): Config {
  return parseConfig(parseDocument(bytes, describeConfigFile(path)), path, host);
}

/** The config that a run or a thread began with, as it is now. A repository's must still be trusted. */
export function readConfig(path: string | undefined, host: Host): Config {
  if (path === undefined) return buildDefaultConfig();
  if (!hasTrustRecord(path, host)) return parseFile(path, host);
  const file = readIfTrusted(path, host);
  if ("bytes" in file) return parseFile(path, host, file.bytes);
  throw new UsageError("refused", `${path} ${file.problem}.`, "In that repository, look at it with: superbrain trust");
}

function loadUserConfig(host: Host): Config {
  const path = userConfigPath(host);
  return existsSync(path) ? parseFile(path, host) : buildDefaultConfig();
}

/** The config that the caller names, or else the repository's if it is trusted, or else the user's. */
export function loadConfig(given: string | undefined, host: Host): Config {
  const named = given ?? (host.env.SUPERBRAIN_CONFIG || undefined);
  if (named !== undefined) return parseFile(resolve(host.cwd, expandHome(named, host)), host);
  const path = findRepositoryConfig(host);
  if (!existsSync(path)) return loadUserConfig(host);
  const file = readIfTrusted(path, host);
  if ("bytes" in file) return parseFile(path, host, file.bytes);
  const ignored = `The repository's .superbrain/config.json ${file.problem}, so it is ignored. See: superbrain trust`;
  return { ...loadUserConfig(host), ignored };
}
