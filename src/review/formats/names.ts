// Apart from the renderers, so that the command line can name the formats without loading them.

export const FORMATS = ["digest", "markdown", "sarif", "github"] as const;
export type Format = (typeof FORMATS)[number];
