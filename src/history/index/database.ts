import * as z from "zod";
import type { Connection, SqlValue } from "./driver.js";

const jsonRowSchema = z.object({ json: z.string() });

/** A connection whose rows are checked on the way out. */
export class Database {
  private readonly statements = new Map<string, ReturnType<Connection["prepare"]>>();

  constructor(
    private readonly connection: Connection,
    /** False for the in-memory fallback, which ends with this process. */
    readonly stored: boolean,
  ) {}

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  run(sql: string, ...values: SqlValue[]): void {
    this.prepared(sql).run(...values);
  }

  rows<Row>(schema: z.ZodType<Row>, sql: string, ...values: SqlValue[]): Row[] {
    return this.prepared(sql)
      .all(...values)
      .map((row) => schema.parse(row));
  }

  /** Reads a query that selects one column, named `json`, of JSON text. */
  documents<Value>(schema: z.ZodType<Value>, sql: string, ...values: SqlValue[]): Value[] {
    return this.rows(jsonRowSchema, sql, ...values).map(({ json }) => schema.parse(JSON.parse(json)));
  }

  /** Takes the write lock at once: a transaction that asks for it halfway fails without waiting. */
  transaction(change: () => void): void {
    this.exec("BEGIN IMMEDIATE");
    // After a failure the connection is closed, and that rolls back.
    change();
    this.exec("COMMIT");
  }

  /** The stamp that a file or folder had when it was last indexed. */
  stampOf(name: string): string | undefined {
    return this.rows(z.object({ stamp: z.string() }), "SELECT stamp FROM stamps WHERE name = ?", name)[0]?.stamp;
  }

  setStamp(name: string, stamp: string): void {
    this.run("INSERT OR REPLACE INTO stamps (name, stamp) VALUES (?, ?)", name, stamp);
  }

  close(): void {
    this.connection.close();
  }

  private prepared(sql: string): ReturnType<Connection["prepare"]> {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
