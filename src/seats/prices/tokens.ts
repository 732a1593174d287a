/** A rule of thumb, since each vendor has its own tokenizer: four bytes of UTF-8 make a token. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

/** Anthropic's rule of thumb: 750 pixels make a token, and a large image is scaled down to about 1,600. */
export function estimateImageTokens({ width, height }: { width: number; height: number }): number {
  return Math.min(Math.ceil((width * height) / 750), 1600);
}
