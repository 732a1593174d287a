import { closeSync, existsSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readErrorMessage, UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { PRIVATE_FILE, stateFolder } from "../../base/state-folder.js";
import { type CatchUpOptions, catchUp } from "./catch-up.js";
import { Database } from "./database.js";
import { loadDriver } from "./driver.js";
import { migrate } from "./migrations.js";

export interface IndexOptions extends CatchUpOptions {
  /** Called with the reason when the index file cannot be used and the runs are read into memory instead. */
  onWarning?: ((message: string) => void) | undefined;
}

const IN_MEMORY = ":memory:";
const LOCK_WAIT_MS = 10_000;
/** SQLITE_ERROR (a table is missing), SQLITE_CORRUPT, SQLITE_CONSTRAINT and SQLITE_NOTADB. */
const DAMAGE_CODES = [1, 11, 19, 26];

export function indexPath(host: Host): string {
  return join(stateFolder(host), "index.sqlite");
}

export function discardIndex(host: Host): void {
  for (const suffix of ["-journal", ""]) rmSync(indexPath(host) + suffix, { force: true });
}

function isDamage(error: unknown): boolean {
  if (error instanceof z.ZodError || error instanceof SyntaxError) return true;
  const code = z.object({ errcode: z.number() }).safeParse(error).data?.errcode;
  // The fallback gives no code for an error met while reading rows.
  return code === undefined
    ? /malformed|corrupt|not a database/.test(readErrorMessage(error))
    : DAMAGE_CODES.includes(code & 0xff);
}

async function open(path: string, { budgetMs }: IndexOptions): Promise<Database> {
  const { DatabaseSync } = await loadDriver();
  // SQLite would make the file readable by all. Its journal takes the file's mode.
  if (path !== IN_MEMORY && !existsSync(path)) closeSync(openSync(path, "a", PRIVATE_FILE));
  const db = new Database(new DatabaseSync(path), path !== IN_MEMORY);
  db.exec(`PRAGMA busy_timeout = ${budgetMs ?? LOCK_WAIT_MS}`);
  return db;
}

/**
 * Hands `use` an index that has caught up with the run folders. A damaged index is built again; one that cannot be
 * used (read-only, full, locked or newer) is replaced by one in memory. So `use` may be called again.
 */
export async function withIndex<Result>(
  host: Host,
  use: (db: Database) => Result,
  options: IndexOptions = {},
): Promise<Result> {
  const attempt = async (path: string): Promise<Result> => {
    const db = await open(path, options);
    try {
      // No write-ahead log: writes are rare, and a log would keep pruned text and fail on network folders.
      db.exec("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY");
      migrate(db);
      await catchUp(db, host, options);
      return use(db);
    } finally {
      db.close();
    }
  };

  if (!existsSync(stateFolder(host))) return attempt(IN_MEMORY);
  try {
    return await attempt(indexPath(host)).catch((error: unknown) => {
      if (!isDamage(error)) throw error;
      discardIndex(host);
      return attempt(indexPath(host));
    });
  } catch (error) {
    if (error instanceof UsageError) throw error;
    options.onWarning?.(
      `The index ${indexPath(host)} cannot be used (${readErrorMessage(error)}), so every run was read instead.`,
    );
    return attempt(IN_MEMORY);
  }
}
