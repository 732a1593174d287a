import { createJsonLines } from "../../../src/process/json-lines.js";
import { PARSERS } from "../../../src/seats/vendors/registry.js";

/** What a parser makes of a program's output, fed to it in the given chunks. */
export async function read(format, chunks: Buffer[], { code = 0, stderr = "" } = {}) {
  const parser = PARSERS[format]();
  const stray = [];
  const lines = createJsonLines({ onValue: (value) => parser.accept?.(value), onStray: (line) => stray.push(line) });
  for (const chunk of chunks) lines.write(chunk);
  lines.end();
  return parser.finish({ code, stdout: Buffer.concat(chunks).toString(), stderr, stray });
}
