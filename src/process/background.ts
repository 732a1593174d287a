import { spawn } from "node:child_process";
import type { Host } from "../base/host.js";
import { packagePath } from "../base/package.js";
import { backgroundEnvironment } from "./environment.js";
import { within } from "./output.js";

const START_LIMIT_MS = 60_000;

/**
 * Starts one of our own entry points in a session of its own, so that it outlives us and whatever ends our group.
 * It gets `input` on stdin, never on disk. Resolves with the first line that it prints, or undefined if it prints none.
 */
export async function startInBackground(
  entry: "internal-run" | "internal-thread-owner",
  input: string,
  host: Host,
): Promise<string | undefined> {
  const child = spawn(process.execPath, [packagePath("bin", "superbrain.js"), entry], {
    cwd: host.cwd,
    env: backgroundEnvironment(host.env),
    stdio: ["pipe", "pipe", "ignore"],
    detached: true,
    windowsHide: true,
  });
  const firstLine = new Promise<string | undefined>((resolve) => {
    let text = "";
    child.on("error", () => resolve(undefined));
    child.stdout.setEncoding("utf8").on("close", () => resolve(undefined));
    child.stdout.on("data", (chunk: string) => {
      text += chunk;
      if (text.includes("\n")) resolve(text.slice(0, text.indexOf("\n")));
    });
  });
  child.stdin.on("error", () => {}).end(input);
  const line = await within(START_LIMIT_MS, firstLine);
  if (line === undefined) child.kill("SIGKILL");
  child.stdout.destroy();
  child.unref();
  return line;
}
