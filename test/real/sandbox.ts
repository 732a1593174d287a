import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa, type Options } from "execa";
import type { ModelRequest } from "../support/model-service/protocol.js";
import { type Responder, startModelService } from "../support/model-service/service.js";
import { type VendorCli, vendorFiles, vendorVariables } from "./vendor-settings.js";

export const SUPERBRAIN = fileURLToPath(new URL("../../bin/superbrain.js", import.meta.url));

/** Linked one by one: a whole system folder on PATH could bring the developer's own AI CLIs with it. */
const SYSTEM_PROGRAMS = "sh bash env git cat ls echo touch mkdir rm sleep sed grep head tail find uname which ps";

export function senderOf(request: ModelRequest): VendorCli {
  return request.path.split("/")[1] as VendorCli;
}

function toolsFolder(): string {
  const tools = process.env.SUPERBRAIN_TEST_TOOLS;
  if (!tools) throw new Error("Run this through npm (npm run test:real), which installs the CLIs first.");
  return tools;
}

function linkSystemPrograms(folder: string): void {
  for (const name of SYSTEM_PROGRAMS.split(" ")) {
    const found = ["/usr/bin", "/bin"].map((system) => join(system, name)).find((path) => existsSync(path));
    if (found) symlinkSync(found, join(folder, name));
  }
}

/** A user's machine in small: a throwaway home, an environment built from nothing, and the vendors' real CLIs. */
export async function openSandbox(respond?: Responder) {
  const tools = toolsFolder();
  const service = await startModelService(respond);
  const root = realpathSync(mkdtempSync(join(tmpdir(), "real-")));
  const folder = (name: string) => {
    mkdirSync(join(root, name));
    return join(root, name);
  };
  const [home, project, tmp, bin] = [folder("home"), folder("project"), folder("tmp"), folder("bin")];
  linkSystemPrograms(bin);

  const env: Record<string, string> = {
    PATH: [bin, join(tools, "bin")].join(delimiter),
    HOME: home,
    TMPDIR: tmp,
    LANG: "C.UTF-8",
    SHELL: "/bin/bash",
    SUPERBRAIN_HOME: join(root, "state"),
    ...vendorVariables(service.url),
  };

  /** Writes a file, by its path within the home folder or an absolute one, and returns the absolute path. */
  function write(path: string, content: string | object): string {
    const target = path.startsWith("/") ? path : join(home, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, typeof content === "string" ? content : JSON.stringify(content));
    return target;
  }
  for (const [path, content] of Object.entries(vendorFiles(service.url))) write(path, content);

  const closing = new AbortController();
  const running: Promise<unknown>[] = [];

  /** Starts a program in the project folder. Await it for the result, which never rejects. */
  function run(program: string, args: string[], options: Pick<Options, "cwd" | "env"> & { input?: string } = {}) {
    const child = execa(program, args, {
      cwd: project,
      input: "",
      ...options,
      env: { ...env, ...options.env },
      extendEnv: false,
      reject: false,
      cancelSignal: closing.signal,
    });
    running.push(child);
    return child;
  }

  return {
    service,
    /** Where the CLIs are installed. */
    tools,
    root,
    home,
    project,
    tmp,
    /** First on PATH, for a test's own programs. */
    bin,
    /** May be changed before a run. */
    env,
    write,
    run,
    superbrain: (args: string[], options?: Parameters<typeof run>[2]) =>
      run(process.execPath, [SUPERBRAIN, ...args], options),
    requestsFrom: (cli: VendorCli) => service.requests.filter((request) => senderOf(request) === cli),
    usePythonKimi: () => symlinkSync(join(tools, "python-kimi-bin/kimi"), join(bin, "kimi")),
    useOldQwen: () => symlinkSync(join(tools, "old-qwen-bin/qwen"), join(bin, "qwen")),
    async close() {
      closing.abort();
      await Promise.all(running);
      await service.close().finally(() => rmSync(root, { recursive: true, force: true, maxRetries: 10 }));
    },
  };
}

export type Sandbox = Awaited<ReturnType<typeof openSandbox>>;
