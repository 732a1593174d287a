import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { step } from "./workspace.mjs";

const ANSWER = "Either.\nPOSITION: Either will do.\nANSWER: A\nCONFIDENCE: low\nCHANGED: no\nRANKING: Peer A > Peer B";
const OUTPUTS = {
  text: [ANSWER],
  "claude-json": [{ type: "result", result: ANSWER }],
  "codex-jsonl": [
    { type: "item.completed", item: { type: "agent_message", text: ANSWER } },
    { type: "turn.completed" },
  ],
  "kimi-jsonl": [{ role: "assistant", content: ANSWER }],
};

/** Holds one consultation of stand-in seats, so that the loader's cache holds the code that a consultation runs. */
export function warmUp() {
  const home = mkdtempSync(join(tmpdir(), "superbrain-build-"));
  const seats = Object.entries(OUTPUTS).map(([format, lines]) => ({
    id: format,
    label: format,
    executable: process.execPath,
    args: ["-p", "process.argv[1]", lines.map((line) => (format === "text" ? line : JSON.stringify(line))).join("\n")],
    prompt_transport: "stdin",
    output_format: format,
  }));
  writeFileSync(join(home, "config.json"), JSON.stringify({ seats }));
  const args = ["consult", "Which?", "--choice", "This", "--choice", "That", "--config", join(home, "config.json")];
  step(process.execPath, ["bin/superbrain.js", ...args], {
    env: { SUPERBRAIN_HOME: home, TMPDIR: home, SystemRoot: process.env.SystemRoot },
    stdio: "ignore",
  });
  rmSync(home, { recursive: true });
}
