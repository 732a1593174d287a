// What an option or an argument can be on this machine.
import { UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { type Config, loadConfig } from "../../config/config.js";
import { buildDefaultConfig } from "../../config/parse.js";
import { listSeatNames } from "../../config/seat-fields.js";
import { describeTable, summarizeTables } from "../../config/table-summary.js";
import { listRunIds } from "../../runs/run-id.js";

export type Suggestion = { value: string; description?: string };

const RECENT_RUNS = 50;

/** The value that the line gives an option, as `--name value` or `--name=value`. */
function findTyped(words: string[], option: string): string | undefined {
  const parts = words
    .slice(0, -1)
    .flatMap((word) => (word.startsWith(`${option}=`) ? [option, word.slice(option.length + 1)] : word));
  return parts.includes(option) ? parts[parts.lastIndexOf(option) + 1] : undefined;
}

/** A prompt is no place for an error, and the presets are still worth offering. */
function loadQuietly(words: string[], host: Host): Config {
  try {
    return loadConfig(findTyped(words, "--config"), host);
  } catch (error) {
    if (error instanceof UsageError) return buildDefaultConfig();
    throw error;
  }
}

export function listSeats(words: string[], host: Host): Suggestion[] {
  const config = loadQuietly(words, host);
  const table = config.tables?.get(findTyped(words, "--table") ?? "");
  return listSeatNames([...(table?.seats ?? []), ...config.seats]).map((value) => ({ value }));
}

export function listTables(words: string[], host: Host): Suggestion[] {
  return summarizeTables(loadQuietly(words, host)).flatMap((table) =>
    table.name === null ? [] : { value: table.name, description: describeTable(table) },
  );
}

export function listRuns(words: string[], host: Host): Suggestion[] {
  const typed = words.at(-1)?.split("=").at(-1) ?? "";
  const ids = listRunIds(host).filter((id) => id.startsWith(typed));
  return ["last", ...ids.slice(-RECENT_RUNS).reverse()].map((value) => ({ value }));
}
