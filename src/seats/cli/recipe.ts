import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../../base/host.js";
import { seatEnvironment } from "../../process/environment.js";
import type { Program } from "../../process/executable.js";
import type { Launch } from "../../process/supervise.js";
import type { CliSeat, Route } from "../schemas/cli.js";

/** How to start a seat's program, with the placeholders still in it. */
export interface Recipe {
  args: string[];
  /** What goes at {options}, apart from the optional arguments. */
  options: string[];
  optional_args: string[][];
  prompt_transport: "stdin" | "argv";
  env: Record<string, string>;
  files: Record<string, string>;
}

export type Values = Partial<Record<string, string>>;

const PLACEHOLDER = /\{(prompt|prompt_json|dir|model|effort|workspace|name|name_json|entries)\}/g;

/** One pass, so that a value is never searched for placeholders of its own. */
export function filled(template: string, values: Values): string {
  return template.replace(PLACEHOLDER, (placeholder, name: string) => values[name] ?? placeholder);
}

function isFillable(template: string, values: Values): boolean {
  return [...template.matchAll(PLACEHOLDER)].every(([, name = ""]) => values[name] !== undefined);
}

export function recipeOf(seat: CliSeat): Recipe {
  const { args, optional_args = [], prompt_transport, env = {}, files = {} } = seat;
  const options = [seat.model && seat.model_args, seat.effort && seat.effort_args].flatMap((group) => group || []);
  return { args, options, optional_args, prompt_transport, env, files };
}

export function withRoute(recipe: Recipe, route: Route | undefined): Recipe {
  return {
    options: recipe.options,
    args: route?.args ?? recipe.args,
    optional_args: route?.optional_args ?? recipe.optional_args,
    prompt_transport: route?.prompt_transport ?? recipe.prompt_transport,
    env: { ...recipe.env, ...route?.env },
    files: { ...recipe.files, ...route?.files },
  };
}

export function argumentsOf(recipe: Recipe, values: Values): string[] {
  const options = [...recipe.options, ...recipe.optional_args.flat()];
  const args = recipe.args.includes("{options}")
    ? recipe.args.flatMap((arg) => (arg === "{options}" ? options : [arg]))
    : [...recipe.args, ...options];
  const placed = [...args, ...Object.values(recipe.files)].some((text) => text.includes("{prompt}"));
  if (recipe.prompt_transport === "argv" && !placed) args.push("{prompt}");
  // No argument can hold a NUL, which a peer's answer may.
  return args.map((arg) => filled(arg, values).replaceAll("\0", "\u2400"));
}

export function environmentOf(recipe: Recipe, values: Values, inherited: Environment): Environment {
  const own = Object.entries(recipe.env).filter(([, value]) => isFillable(value, values));
  return {
    ...seatEnvironment(inherited),
    ...Object.fromEntries(own.map(([name, value]) => [name, filled(value, values)])),
  };
}

/** Writes the recipe's files into `values.dir`, and says how to start the program there. */
export function prepareLaunch(
  program: Program,
  recipe: Recipe,
  values: Values & { dir: string },
  inherited: Environment,
): Launch {
  for (const [name, content] of Object.entries(recipe.files)) {
    const path = join(values.dir, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, filled(content, values), { mode: 0o600 });
  }
  return {
    command: program.command,
    args: [...program.leadingArgs, ...argumentsOf(recipe, values)],
    cwd: values.dir,
    env: environmentOf(recipe, values, inherited),
  };
}
