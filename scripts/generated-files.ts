// Everything in the repository that is derived from the source. `npm run generate` writes it, and a test compares it.
import * as z from "zod";
import { requestSchema } from "../src/config/request-schema.js";
import { configSchema, MAX_SEATS, MIN_SEATS, tableSchema } from "../src/config/schema.js";
import { auditSchema } from "../src/runs/audit.js";
import { journalEntrySchema } from "../src/runs/journal.js";
import { seatSchemas } from "../src/seats/seat.js";
import { commandReference, fieldReference } from "./reference.js";

const seatSchema = z.union(Object.values(seatSchemas));
const extension = z.union(
  [seatSchemas.cli, seatSchemas.api].map((schema) =>
    z.strictObject(schema.shape).partial().extend({ extends: z.string() }),
  ),
);
const seatEntry = z.union([z.string(), extension, seatSchema]).meta({ id: "seat" });
const seats = z.array(seatEntry).min(MIN_SEATS).max(MAX_SEATS).optional();
const wholeConfig = configSchema.extend({
  seats,
  tables: z
    .record(configSchema.shape.tables.unwrap().keyType, tableSchema.extend({ seats, chair: seatEntry.optional() }))
    .optional(),
});

function jsonSchema(title: string, schema: z.ZodType): string {
  // As input, an object that is not strict stays open to the fields that later versions add.
  return `${JSON.stringify({ title: `SuperBrain ${title}`, ...z.toJSONSchema(schema, { io: "input" }) }, null, 2)}\n`;
}

export function generatedFiles(): Record<string, string> {
  return {
    "schemas/config.schema.json": jsonSchema("config", wholeConfig),
    "schemas/seat.schema.json": jsonSchema("seat", seatSchema),
    "schemas/request.schema.json": jsonSchema("request", requestSchema),
    "schemas/audit.schema.json": jsonSchema("audit record", auditSchema),
    "schemas/event.schema.json": jsonSchema("journal entry", journalEntrySchema),
    "docs/commands.md": commandReference(),
    "docs/fields.md": fieldReference(),
  };
}
