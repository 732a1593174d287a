import * as z from "zod";
import { readErrorMessage, UsageError } from "../../base/errors.js";
import { withoutNodeWarnings } from "../../base/node-warnings.js";

export type SqlValue = string | number | null;

/** The part of node:sqlite that the index uses. The fallback has the same interface. */
export interface Connection {
  exec(sql: string): void;
  prepare(sql: string): { all(...values: SqlValue[]): unknown[]; run(...values: SqlValue[]): unknown };
  close(): void;
}

export interface SqliteDriver {
  name: "node:sqlite" | "@photostructure/sqlite";
  DatabaseSync: new (path: string) => Connection;
}

const moduleSchema = z.object({
  DatabaseSync: z.custom<SqliteDriver["DatabaseSync"]>((value) => typeof value === "function"),
});

/** Node 20 has no SQLite, and early releases of 22 have one without full-text search. */
function loadBuiltIn(): SqliteDriver | undefined {
  const loaded = moduleSchema.safeParse(withoutNodeWarnings(() => process.getBuiltinModule("node:sqlite"))).data;
  if (!loaded) return undefined;
  const probe = new loaded.DatabaseSync(":memory:");
  const canSearch = probe.prepare("SELECT 1 WHERE sqlite_compileoption_used('ENABLE_FTS5')").all().length > 0;
  probe.close();
  return canSearch ? { name: "node:sqlite", ...loaded } : undefined;
}

async function fallback(): Promise<SqliteDriver> {
  const name = "@photostructure/sqlite";
  try {
    return { name, ...moduleSchema.parse(await import(name)) };
  } catch (error) {
    throw new UsageError(
      "unsupported",
      `History needs SQLite. Node.js ${process.versions.node} has none, and ${name} did not load: ${readErrorMessage(error)}`,
      "Use Node.js 22.16 or later, or install SuperBrain again without --omit=optional.",
    );
  }
}

export async function loadDriver(): Promise<SqliteDriver> {
  return loadBuiltIn() ?? fallback();
}
