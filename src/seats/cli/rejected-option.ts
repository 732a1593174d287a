import type { Recipe } from "./recipe.js";

const REJECTION =
  /(?:unknown|unexpected|unrecogni[sz]ed|no such|invalid) (?:option|argument|flag|feature(?: flag)?|configuration field)s?:? *[`'"]?([\w.-]+)/i;

/** The option that a program says it does not know. */
export function rejectedOption(output: string): string | undefined {
  return REJECTION.exec(output)?.[1]?.replace(/\.$/, "");
}

/** Programs name an option with or without its dashes, and a setting by its key or the last part of it. */
function names(argument: string, option: string): boolean {
  const bare = (text: string): string => text.replace(/^-+/, "").replace(/=.*/s, "");
  return bare(argument) === bare(option) || bare(argument).endsWith(`.${bare(option)}`);
}

/** The recipe without the option, if the seat can do without it. */
export function withoutOption(recipe: Recipe, option: string): Recipe | undefined {
  const kept = recipe.optional_args.filter((group) => !group.some((argument) => names(argument, option)));
  const required = [...recipe.args, ...recipe.options].some((argument) => names(argument, option));
  return required || kept.length === recipe.optional_args.length ? undefined : { ...recipe, optional_args: kept };
}
