import type { Command } from "commander";
import * as z from "zod";
import { buildProgram } from "../src/cli/program.js";
import { requestSchema } from "../src/config/request-schema.js";
import { configSchema, DEFAULT_LIMITS, limitsSchema, tableSchema } from "../src/config/schema.js";
import { seatCommon } from "../src/seats/schemas/common.js";
import { seatSchemas } from "../src/seats/seat.js";

const NOTICE = "<!-- Generated from the source by `npm run generate`. -->";

function helpOf(command: Command, parents: string[]): string[] {
  let help = "";
  const name = [...parents, command.name()];
  command
    .configureOutput({ writeOut: (text) => (help += text), getOutHelpWidth: () => 100, getOutHasColors: () => false })
    .outputHelp();
  const heading = parents.length === 0 ? [] : [`${"#".repeat(name.length)} ${name.slice(1).join(" ")}`];
  return [
    ...heading,
    `\`\`\`text\n${help.trimEnd()}\n\`\`\``,
    ...command
      .createHelp()
      .visibleCommands(command)
      .filter((child) => command.commands.includes(child))
      .flatMap((child) => helpOf(child, name)),
  ];
}

export function commandReference(): string {
  return `${["# Commands", NOTICE, ...helpOf(buildProgram(), [])].join("\n\n")}\n`;
}

function typeOf(schema: z.core.JSONSchema.JSONSchema): string {
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => `\`${value}\``).join(", ");
  return [...new Set(schema.anyOf?.map(({ type }) => type) ?? [schema.type])].join(" or ");
}

function fieldTable(
  title: string,
  schema: z.ZodObject,
  { skip = {}, defaults = {} }: { skip?: object; defaults?: Record<string, number> } = {},
): string {
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: "input" });
  const rows = Object.entries(properties).flatMap(([name, field]) => {
    if (name in skip || typeof field === "boolean") return [];
    const fallback = name in defaults ? ` Default: ${defaults[name]}.` : "";
    return `| \`${name}\`${required.includes(name) ? " (required)" : ""} | ${typeOf(field)} | ${field.description ?? ""}${fallback} |`;
  });
  return [`## ${title}`, "", "| Field | Type | Meaning |", "|---|---|---|", ...rows].join("\n");
}

export function fieldReference(): string {
  const tables = [
    fieldTable("Request", requestSchema),
    fieldTable("Config", configSchema),
    fieldTable("Tables", tableSchema),
    fieldTable("Limits", limitsSchema.partial(), { defaults: DEFAULT_LIMITS }),
    fieldTable("Every seat", z.object(seatCommon)),
    ...Object.entries(seatSchemas).map(([kind, schema]) =>
      fieldTable(`Seats of kind \`${kind}\``, schema, { skip: { ...seatCommon, kind } }),
    ),
  ];
  return `${["# Request and config fields", NOTICE, "[Config](config.md) explains how they fit together.", ...tables].join("\n\n")}\n`;
}
