const REJECTION =
  /(?:unknown|unexpected|unrecogni[sz]ed|no such|invalid) (?:option|argument|flag|feature(?: flag)?|configuration field)s?:? *[`'"]?([\w.-]+)/i;

/** The option that a program says it does not know. */
export function findRejectedOption(output: string): string | undefined {
  return REJECTION.exec(output)?.[1]?.replace(/\.$/, "");
}

/** Programs name an option with or without its dashes, and a setting by its key or the last part of it. */
export function namesOption(args: string[], option: string): boolean {
  const bare = (text: string): string => text.replace(/^-+/, "").replace(/=.*/s, "");
  return args.some((arg) => bare(arg) === bare(option) || bare(arg).endsWith(`.${bare(option)}`));
}
