// Installs the vendor programs that test/real runs. Each has a folder named for its version, so a
// second run installs nothing and a new pin never meets an old copy.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { npm, root, step } from "./workspace.mjs";

/** By preset, whose `tested_version` is the pin. */
const PACKAGES = {
  claude: "@anthropic-ai/claude-code",
  codex: "@openai/codex",
  kimi: "@moonshot-ai/kimi-code",
  qoderclicn: "@qodercn-ai/qoderclicn",
  gemini: "@google/gemini-cli",
  qwen: "@qwen-code/qwen-code",
  opencode: "opencode-ai",
  copilot: "@github/copilot",
  pi: "@earendil-works/pi-coding-agent",
};
/** @factory/cli only launches the program in this package, and the two are not always published together. */
const DROID_PACKAGE = `@factory/cli-${process.platform}-${process.arch}`;
/** What npm chooses for a user of Node.js 20. */
const OLD_QWEN = "@qwen-code/qwen-code@0.15.10";
const PYTHON_TOOLS = [
  // The last release that works: 1.52 only prints a notice.
  // Its program is called kimi too, so it gets a folder of its own, which a test can put first on PATH.
  { requirements: ["kimi-cli==1.51.0"], program: "kimi", linkIn: "python-kimi-bin" },
  { requirements: ["super-agents==0.1.18", "claude-agent-sdk==0.2.205"], program: "super-agents-mcp", linkIn: "bin" },
];

const tools = resolve(process.env.SUPERBRAIN_TEST_TOOLS || join(root, ".cache/real"));

function succeeds(command, args) {
  return spawnSync(command, args, { stdio: "ignore" }).status === 0;
}

/** The marker is written last, so an interrupted install is made again. */
function installOnce(name, install) {
  const folder = join(tools, name.replace(/^@/, "").replace(/[/@=]+/g, "-"));
  const marker = join(folder, ".installed");
  if (existsSync(marker)) return folder;
  console.error(`Installing ${name} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  install(folder);
  writeFileSync(marker, "");
  return folder;
}

function link(target, folder, name) {
  const path = join(tools, folder, name);
  if (existsSync(path) && readlinkSync(path) === target) return;
  mkdirSync(join(tools, folder), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(target, path);
}

function fromCondaForge(spec, need) {
  return installOnce(spec, (folder) => {
    if (!succeeds("micromamba", ["--version"])) {
      console.error(
        `The real-CLI tests need ${need}. Put it first on PATH, or install micromamba, which can fetch it.`,
      );
      process.exit(1);
    }
    step("micromamba", ["create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge", spec]);
  });
}

function findNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return process.execPath;
  return join(fromCondaForge("nodejs=24", "Node.js 22.19 or later (for kimi, qwen and pi)"), "bin/node");
}

function findPython() {
  const check = ["-c", "import sys, ensurepip; sys.exit(sys.version_info < (3, 12))"];
  const found = ["python3", "python3.13", "python3.12"].find((name) => succeeds(name, check));
  return found ?? join(fromCondaForge("python=3.13", "Python 3.12 or later (for kimi-cli)"), "bin/python");
}

function pin(name, preset) {
  return `${name}@${JSON.parse(readFileSync(join(root, "seats", `${preset}.json`), "utf8")).tested_version}`;
}

/** Returns its node_modules. */
function fromNpm(spec, node) {
  const folder = installOnce(spec, (prefix) => {
    mkdirSync(prefix, { recursive: true });
    writeFileSync(join(prefix, "package.json"), "{}\n");
    npm(["install", "--prefix", prefix, "--no-audit", "--no-fund", "--loglevel=error", spec], { node });
  });
  return join(folder, "node_modules");
}

/** Returns the folder that holds the tools; its bin/ has every program, and a Node.js that can run them. */
export function installRealTools() {
  const node = findNode();
  link(node, "bin", "node");
  link(join(fromCondaForge("gh=2.102.0", "the GitHub CLI"), "bin/gh"), "bin", "gh");
  for (const [program, name] of Object.entries(PACKAGES))
    link(join(fromNpm(pin(name, program), node), ".bin", program), "bin", program);
  link(join(fromNpm(pin(DROID_PACKAGE, "droid"), node), DROID_PACKAGE, "bin/droid"), "bin", "droid");
  link(join(fromNpm(OLD_QWEN, node), ".bin/qwen"), "old-qwen-bin", "qwen");
  for (const { requirements, program, linkIn } of PYTHON_TOOLS) {
    const folder = installOnce(requirements.join("+"), (venv) => {
      step(findPython(), ["-m", "venv", venv]);
      // The SDK's wheel brings a claude of its own; built from source, it runs the pinned one.
      const options = ["--quiet", "--disable-pip-version-check", "--no-binary", "claude-agent-sdk"];
      step(join(venv, "bin/pip"), ["install", ...options, ...requirements]);
    });
    link(join(folder, "bin", program), linkIn, program);
  }
  return tools;
}
