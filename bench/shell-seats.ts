// A throwaway machine whose seats are shell scripts, which cost next to nothing and so leave only our own overhead.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/base/package.js";

const OUTPUT_FORMATS = ["text", "claude-json", "codex-jsonl", "kimi-jsonl"] as const;
type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export const BIN = packagePath("bin", "superbrain.js");
export const root = mkdtempSync(join(tmpdir(), "superbrain-bench-"));
export const env = {
  PATH: "/usr/bin:/bin",
  HOME: root,
  TMPDIR: join(root, "tmp"),
  SUPERBRAIN_HOME: join(root, "state"),
};
mkdirSync(env.TMPDIR);
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

export function write(name: string, text: string): string {
  writeFileSync(join(root, name), text, { mode: 0o755 });
  return join(root, name);
}

export function node(...args: string[]): string {
  return execFileSync(process.execPath, args, { env, encoding: "utf8", stdio: "pipe", maxBuffer: 100_000_000 });
}

export function outputOf(format: OutputFormat, text: string): string {
  const events = {
    "claude-json": [{ type: "result", subtype: "success", is_error: false, result: text }],
    "codex-jsonl": [{ type: "item.completed", item: { type: "agent_message", text } }, { type: "turn.completed" }],
    "kimi-jsonl": [{ role: "assistant", content: text }],
  };
  return format === "text" ? text : events[format].map((event) => JSON.stringify(event)).join("\n");
}

/** Four seats, one a format, each running the shell commands that `script` gives. */
export function table(name: string, script: (format: OutputFormat) => string): { config: string; programs: string[] } {
  const seats = OUTPUT_FORMATS.map((format, index) => ({
    id: `seat${index}`,
    label: `Seat${index}`,
    executable: write(`${name}-${format}`, `#!/bin/sh\n${script(format)}\n`),
    args: [],
    prompt_transport: "stdin",
    output_format: format,
  }));
  return {
    config: write(`${name}.json`, JSON.stringify({ seats })),
    programs: seats.map(({ executable }) => executable),
  };
}

/** Seats that read their prompt and print this answer. */
export function answering(name: string, text: string): ReturnType<typeof table> {
  return table(
    name,
    (format) => `cat >/dev/null\nexec cat '${write(`${name}-${format}.out`, `${outputOf(format, text)}\n`)}'`,
  );
}

export function consult(...args: string[]): void {
  const digest = node(BIN, "consult", ...args);
  if (!digest.startsWith("# complete")) throw new Error(digest);
}
