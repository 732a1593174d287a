const WORD_JOINER = "\u2060";

/** GitHub Actions obeys "::" at the start of a line of the log, and "##[" anywhere. An invisible character stops both. */
export function defuseWorkflowCommands(text: string): string {
  return text.replaceAll("##[", `##${WORD_JOINER}[`).replace(/^([^\S\n]*:):/gm, `$1${WORD_JOINER}:`);
}
