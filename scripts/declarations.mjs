import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { root, step } from "./workspace.mjs";

/** Writes the library's type declarations: only those that index.d.ts reaches, since the rest are not public. */
export function emitDeclarations(target) {
  const all = mkdtempSync(join(tmpdir(), "superbrain-types-"));
  // Checking is `npm run typecheck`'s job, and would double the time of every build.
  const flags = ["--noEmit", "false", "--noCheck", "--declaration", "--emitDeclarationOnly", "--rootDir", root];
  step(process.execPath, ["node_modules/typescript/bin/tsc", ...flags, "--outDir", all]);
  const reached = new Set(["index.d.ts"]);
  for (const file of reached) {
    const source = join(all, "src", file);
    cpSync(source, join(target, file));
    for (const [, module] of readFileSync(source, "utf8").matchAll(/(?:from |import\()"(\.[^"]+)\.js"/g)) {
      reached.add(join(dirname(file), `${module}.d.ts`));
    }
  }
  rmSync(all, { recursive: true });
}
