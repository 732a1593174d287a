import { resolve } from "node:path";
import * as z from "zod";
import { currentHost, type Host } from "../base/host.js";
import { checked, wrapValue } from "../config/check.js";
import { checkFields, surroundings } from "../config/library-options.js";
import type { Surroundings } from "../seats/agent.js";

export function resolveHost(given: Surroundings | undefined): Host {
  const host = currentHost();
  return { ...host, cwd: resolve(given?.cwd ?? host.cwd), env: given?.env ?? host.env };
}

/** Refuses any option but `fields`, `cwd` and `env`. */
export function checkOptions(options: Surroundings, fields: Record<string, z.ZodType> = {}): Host {
  checkFields({ ...fields, ...surroundings }, options, "The options");
  return resolveHost(options);
}

/** JavaScript callers have no compiler. */
export function checkText(value: string, name: string): string {
  return checked(z.string().min(1), wrapValue(value, name, "bad_usage"));
}
