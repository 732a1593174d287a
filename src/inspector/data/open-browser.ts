import { spawn } from "node:child_process";
import type { Host } from "../../base/host.js";
import { findProgram } from "../../process/executable.js";

function listOpeners({ env, platform }: Host): string[][] {
  const chosen = env.BROWSER ? [[env.BROWSER]] : [];
  if (platform === "win32") return [...chosen, ["rundll32", "url.dll,FileProtocolHandler"]];
  return [...chosen, ...(platform === "darwin" ? [["open"]] : [["wslview"], ["xdg-open"]])];
}

/** Hands the address to the user's browser, which outlives us. Resolves with false if that is seen to fail. */
export function openInBrowser(url: string, host: Host): Promise<boolean> {
  for (const [name = "", ...args] of listOpeners(host)) {
    const program = findProgram(name, host);
    if (!program) continue;
    const options = { env: host.env, stdio: "ignore", detached: true } as const;
    return new Promise((resolve) => {
      spawn(program.command, [...program.leadingArgs, ...args, url], options)
        .on("error", () => resolve(false))
        .on("exit", (code) => resolve(code === 0))
        .unref();
    });
  }
  return Promise.resolve(false);
}
