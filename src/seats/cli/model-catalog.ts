import * as z from "zod";
import type { Host } from "../../base/host.js";
import type { Program } from "../../process/executable.js";
import type { LaunchOptions } from "../launch/options.js";
import type { CliSeat } from "../schemas/cli.js";
import { probe } from "./probe.js";

const catalogSchema = z.lazy(() => z.looseObject({ models: z.array(z.looseObject({})).min(1) }));

/**
 * Codex offers most tools because its catalog says that the model has them, and no option overrides that. It does take
 * a catalog in place of its own, so a seat gets the user's with the tools taken out. Undefined if none can be read: the
 * seat then runs with longer requests, and its `args` still keep the tools from acting.
 */
export async function readModelCatalog(
  seat: CliSeat,
  program: Program,
  host: Host,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!seat.model_catalog) return undefined;
  const { list_args, set } = seat.model_catalog;
  const { ok, stdout } = await probe(seat, program, list_args, host, signal);
  if (!ok) return undefined;
  try {
    const catalog = catalogSchema.parse(JSON.parse(stdout));
    return JSON.stringify({ ...catalog, models: catalog.models.map((model) => ({ ...model, ...set })) });
  } catch {
    return undefined;
  }
}

/** The options without the catalog, if `output` is the program's complaint about it. */
export function dropModelCatalog(options: LaunchOptions, output: string): LaunchOptions | undefined {
  return options.modelCatalog && /model.catalog/i.test(output) ? { ...options, modelCatalog: undefined } : undefined;
}
