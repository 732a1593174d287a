/**
 * What a vendor's cache compares: the request in the order that the model reads it, up to the last `marker` in it.
 * Codex's message ids and the cache marks themselves are not part of that.
 */
export function readPrefix({ body }, marker: string): string {
  const { model, tools, thinking, reasoning, system, instructions, messages, input } = body;
  const text = JSON.stringify(
    [model, tools, thinking, reasoning, system, instructions, messages ?? input],
    (key, value) => (key === "id" || key === "cache_control" ? undefined : value),
  );
  if (!text.includes(marker)) throw new Error(`The request lacks ${marker}.`);
  return text.slice(0, text.lastIndexOf(marker) + marker.length);
}

/** The texts of the blocks that an Anthropic request marks for the cache. */
export function listMarkedTexts({ body }): string[] {
  const blocks = [body.tools, body.system, ...body.messages.map(({ content }) => content)].flat();
  return blocks.filter((block) => block?.cache_control).map(({ text }) => text);
}

export const LAST_LINE = "the_last_line_of_the_material";

export function writeMaterial(lines: number): string {
  return `${Array.from({ length: lines }, (_, n) => `export const stock${n} = ${n};\n`).join("")}// ${LAST_LINE}\n`;
}

/** A reply that serves as an answer, as a finding and as its verdict. */
export function replyToEither({ raw }): string {
  const finding = { path: "stock.js", line: 1, title: "The stock is wrong." };
  const value = raw.includes("F1: ") ? { verdicts: [{ id: "F1", verdict: "confirm" }] } : { findings: [finding] };
  return `\`\`\`json\n${JSON.stringify(value)}\n\`\`\``;
}
