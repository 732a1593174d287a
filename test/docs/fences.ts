import { readFileSync } from "node:fs";

export function readDocument(path: string): string {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
}

/** The shell scripts that a Markdown text shows. */
export function shellFences(markdown: string): string[] {
  return [...markdown.matchAll(/^ *```(?:sh|bash|shell)\n([\s\S]*?)^ *```/gm)].map(([, script]) => script!);
}
