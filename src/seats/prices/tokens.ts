/** A rule of thumb, since each vendor has its own tokenizer: four bytes of UTF-8 make a token. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}
