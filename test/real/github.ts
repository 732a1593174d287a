import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createRepository, LEAK, SUM } from "../review/repository.js";
import { openPullRequest } from "../support/github/pull-request.js";
import { startGitHub } from "../support/github/service.js";

/**
 * `origin` is the repository on GitHub, whose pull request 7 merges payments into main. `box` is a user with the real
 * gh, scripted seats, and a clone that has none of those commits.
 */
export async function openGitHub(baseFiles = {}, host = "github.com") {
  const origin = createRepository(baseFiles);
  const box = createRepository();
  box.git("checkout", "-q", "--orphan", "unrelated");
  box.commit("Other work", { "src/pay.js": "unrelated();\n", "REVIEW.md": "Local rules.\n" });
  box.git("remote", "add", "origin", `https://${host}/shop/till.git`);
  const socket = join(box.root, "github.sock");
  const github = await startGitHub(socket, openPullRequest(origin, "main", "payments"), host);
  symlinkSync(join(process.env.SUPERBRAIN_TEST_TOOLS, "bin/gh"), join(box.bin, "gh"));
  box.write(join(box.home, ".config/gh/config.yml"), `version: "1"\nhttp_unix_socket: ${socket}\n`);
  const login = host === "github.com" ? { GH_TOKEN: "user" } : { GH_HOST: host, GH_ENTERPRISE_TOKEN: "user" };
  Object.assign(box.env, { GH_TELEMETRY: "0", ...login });
  box.table({ ann: { findings: [SUM, LEAK] }, bob: { findings: [] } });
  return { origin, box, github };
}
