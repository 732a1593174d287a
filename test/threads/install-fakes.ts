import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const FAKE_AGENT = fileURLToPath(new URL("fake-agent/main.mjs", import.meta.url));

/** The fake programs, and the protocol that each speaks. */
export const FAKES = { codex: "codex", claude: "claude", kimi: "acp" };

/** Puts the fakes into `bin`. Each reads NAME.script in `root`, and keeps its records beside that. */
export function installFakes(root: string, bin: string) {
  for (const [name, protocol] of Object.entries(FAKES)) {
    const command = `"${process.execPath}" "${FAKE_AGENT}" ${protocol} "${join(root, `${name}.script`)}"`;
    writeFileSync(join(root, `${name}.script`), "{}");
    writeFileSync(join(bin, name), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  }
}
