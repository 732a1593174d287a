import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { sandbox } from "../support/sandbox.js";

const FAKE_VENDOR = fileURLToPath(new URL("fake-vendor.cjs", import.meta.url));

export const VENDORS = ["claude", "codex", "kimi", "gemini", "qwen", "opencode", "qoderclicn"];

/** The sandbox, with fake-vendor.cjs on PATH under the name of every preset's program. */
export function vendorBox({ threads = false } = {}) {
  const box = sandbox();
  box.env.TZ = "UTC";
  for (const name of VENDORS) {
    const command = `"${process.execPath}" "${FAKE_VENDOR}" ${name} "${box.root}"`;
    box.write(join(box.bin, name), `#!/bin/sh\nexec ${command} "$@"\n`, 0o755);
  }
  if (threads) onTestFinished(async () => void (await box.run(["thread", "shutdown"])));

  return Object.assign(box, {
    behave: (name, script) => box.write(join(box.root, `${name}.json`), script),

    /** The program's launches since the last look, each with the input that it got. */
    takeLaunches(name) {
      const path = join(box.root, `${name}.log`);
      if (!existsSync(path)) return [];
      const lines = readFileSync(path, "utf8").trim().split("\n");
      const entries = lines.map((line) => JSON.parse(line));
      rmSync(path);
      const inputTo = (pid) => entries.filter((entry) => entry.pid === pid && entry.input).map(({ input }) => input);
      return entries.filter(({ launch }) => launch).map(({ pid, launch }) => ({ ...launch, input: inputTo(pid) }));
    },
  });
}
