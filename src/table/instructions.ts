/** They come last, so that a seat's prompts still begin alike, which is what a vendor's cache needs. */
export function addInstructions(prompt: string, { instructions }: { instructions?: string | undefined }): string {
  if (!instructions?.trim()) return prompt;
  return `${prompt}\n\n## Instructions for you alone\nFollow these too, and keep to the form of reply given above.\n\n${instructions.trim()}`;
}
