import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";

/** Moves a sandbox's fake codex to where npm keeps Codex's launcher, so that an agent does not take it for a wrapper. */
export function linkCodexAsNpmDoes({ root, bin }: { root: string; bin: string }): void {
  const launcher = join(root, "node_modules/@openai/codex/bin/codex.js");
  mkdirSync(dirname(launcher), { recursive: true });
  renameSync(join(bin, "codex"), launcher);
  symlinkSync(launcher, join(bin, "codex"));
}
