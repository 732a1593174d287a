import type { Environment } from "../../base/host.js";
import { seatEnvironment } from "../../process/environment.js";
import type { CliSeat } from "../schemas/cli.js";

export type PlaceholderValues = Partial<Record<string, string>>;

const PLACEHOLDER = /\{(prompt|prompt_json|dir|model|effort|workspace|name|name_json|entries|image|blocks_json)\}/g;

/** One pass, so that a value is never searched for placeholders of its own. */
export function fill(template: string, values: PlaceholderValues): string {
  return template.replace(PLACEHOLDER, (placeholder, name: string) => values[name] ?? placeholder);
}

export function fillEach(templates: [string, string][], values: PlaceholderValues): Record<string, string> {
  return Object.fromEntries(templates.map(([name, template]) => [name, fill(template, values)]));
}

/** A variable that needs a missing value is left out. */
export function buildSeatEnvironment(
  inherited: Environment,
  own: CliSeat["env"],
  values: PlaceholderValues,
): Environment {
  const fillable = Object.entries(own ?? {}).filter(([, template]) =>
    [...template.matchAll(PLACEHOLDER)].every(([, name = ""]) => values[name] !== undefined),
  );
  return { ...seatEnvironment(inherited), ...fillEach(fillable, values) };
}

/** The NAME of an argument that is `{@NAME}`. */
export function parseGroupName(arg: string): string | undefined {
  return /^\{@(\w+)\}$/.exec(arg)?.[1];
}

/** Puts each group in the place of its name. In a session, the groups for a single call are empty. */
export function expandGroups(args: string[], groups: CliSeat["arg_groups"] = {}, inSession = false): string[] {
  return args.flatMap((arg) => {
    const name = parseGroupName(arg);
    if (name === undefined || !Object.hasOwn(groups, name)) return [arg];
    return inSession && /^once(_|$)/.test(name) ? [] : (groups[name] ?? []);
  });
}
