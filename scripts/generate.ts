import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { packagePath } from "../src/base/package.js";
import { generatedFiles } from "./generated-files.js";

for (const [path, text] of Object.entries(generatedFiles())) {
  mkdirSync(dirname(packagePath(path)), { recursive: true });
  writeFileSync(packagePath(path), text);
}
