import { chmodSync } from "node:fs";
import { join } from "node:path";
import type { Responder } from "../support/model-service/service.js";
import { sandbox } from "./harness.js";
import { SUPERBRAIN } from "./sandbox.js";

/** A sandbox as a host's user has it: `superbrain` is on PATH, and keeps its state in the usual place. */
export async function hostSandbox(respond?: Responder) {
  const box = await sandbox(respond);
  chmodSync(
    box.write(join(box.bin, "superbrain"), `#!/bin/sh\nexec "${process.execPath}" "${SUPERBRAIN}" "$@"\n`),
    0o755,
  );
  delete box.env.SUPERBRAIN_HOME;
  box.env.GEMINI_CLI_TRUST_WORKSPACE = "true";
  return box;
}

/** Seats two shell scripts, which repeat `const queue` if their prompt has it. They answer once the result is called. */
export function seatScripts(box): () => void {
  const gate = join(box.root, "gate");
  const args = [
    "-c",
    `until [ -e "${gate}" ]; do sleep 0.1; done; grep -o 'const queue'; echo 'POSITION: Keep it small.'`,
  ];
  const seat = (id) => ({ id, label: id, executable: "sh", args, prompt_transport: "stdin", output_format: "text" });
  box.write(".config/superbrain/config.json", { seats: [seat("ann"), seat("bob")] });
  return () => box.write(gate, "");
}

/** The arguments that give each host one prompt. */
export const PROMPTING = {
  claude: ["-p"],
  codex: ["exec", "--skip-git-repo-check"],
  kimi: ["-p"],
  qwen: ["-p"],
  gemini: ["-p"],
  opencode: ["run", "--title", "test"],
};
