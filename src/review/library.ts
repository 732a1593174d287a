import * as z from "zod";
import type { Host } from "../base/host.js";
import { type Running, startRunning } from "../base/running.js";
import { checkFields } from "../config/library-options.js";
import { resolveTable, sharedFields } from "../consult/table-library.js";
import type { Audit } from "../runs/audit.js";
import type { JournalEntry } from "../runs/journal.js";
import type { ReviewOptions } from "./library-options.js";

const text = z.string().optional();
const count = z.int().positive().optional();

const fields: Record<keyof ReviewOptions, z.ZodType> = {
  ...sharedFields,
  target: text,
  patch: text,
  pr: z.union([z.int().positive(), z.string()]).optional(),
  encoding: text,
  focus: text,
  language: text,
  again: z.union([z.string(), z.literal(true)]).optional(),
  partChars: count,
  maxParts: count,
};

export function startReview(options: ReviewOptions, host: Host): Running<JournalEntry, Audit> {
  return startRunning(async (onEntry) => {
    checkFields(fields, options, "The review's options");
    const { seats, chair, ...change } = options;
    const { table, config } = resolveTable(options, host);
    const [{ planReview }, { runReview }] = await Promise.all([import("./plan.js"), import("./run.js")]);
    return runReview(await planReview({ ...change, ...table }, host, config), host, {
      signal: options.signal,
      onEntry,
    });
  });
}
