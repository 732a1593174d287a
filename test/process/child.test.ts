import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";

const SCRIPT = fileURLToPath(new URL("no-descriptors.mjs", import.meta.url));

// Neither /proc nor ps can list the tree then, and no package can be loaded.
test.each(["linux", "darwin"])(
  "out of file descriptors, a start fails as data and a running program is still ended, as on %s",
  async (platform) => {
    const node = [process.execPath, "--import", "tsx", SCRIPT, platform];
    const { stdout } = await execa("/bin/sh", ["-c", 'ulimit -n 256; exec "$@"', "sh", ...node]);
    expect(JSON.parse(stdout)).toEqual({ second: "EMFILE", first: "SIGTERM" });
  },
);
