import { spawnSync } from "node:child_process";
import { installRealTools } from "./install-real-tools.mjs";
import { root, step } from "./workspace.mjs";

/** The command prefix that leaves a program with loopback as its only network, where the system allows it. */
function loopbackOnly() {
  const bringUp = '(PATH="$PATH:/usr/sbin:/sbin"; ip link set lo up || ifconfig lo up) 2>/dev/null && exec "$@"';
  // Without root, a network namespace needs a user namespace around it.
  const candidates = [["--net"], ["--net", "--map-root-user"]].map((flags) => [...flags, "sh", "-c", bringUp, "sh"]);
  const args = candidates.find((candidate) => spawnSync("unshare", [...candidate, "true"]).status === 0);
  if (args) return ["unshare", ...args];
  console.error("Cannot make a network namespace here: the CLIs get dummy keys, but the network stays reachable.");
  return [];
}

/** Installs the vendor CLIs, then runs Node with these arguments, cut off from the network. Exits if it fails. */
export function runWithRealTools(nodeArgs) {
  if (process.platform === "win32") {
    console.error("The real-CLI tests need Linux or macOS. On Windows, run them in WSL.");
    process.exit(1);
  }
  const env = { ...process.env, SUPERBRAIN_TEST_TOOLS: installRealTools() };
  const [command, ...args] = [...loopbackOnly(), process.execPath, ...nodeArgs];
  step(command, args, { cwd: root, env, stdio: "inherit" });
}
