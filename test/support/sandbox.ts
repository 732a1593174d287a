import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { findProgram } from "../../src/process/executable.js";
import { isAlive } from "../../src/process/identity.js";

export const BIN = fileURLToPath(new URL("../../bin/superbrain.js", import.meta.url));
const FAKE_SEAT = fileURLToPath(new URL("fake-seat.cjs", import.meta.url));

function readJsonLines(path) {
  if (!existsSync(path)) return [];
  return readFileSync(path, "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

/**
 * A throwaway machine: its own home, state, temporary and project folders, and an environment built from nothing
 * whose PATH holds only node, git and what the test puts there. fake-seat.cjs shows what a seat's script can say.
 */
export function sandbox() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "sb-test-")));
  const [home, project, tmp, bin, state] = ["home", "project", "tmp", "bin", "state"].map((name) => join(root, name));
  for (const folder of [home, project, tmp, bin]) mkdirSync(folder);
  symlinkSync(process.execPath, join(bin, "node"));
  const git = findProgram("git", { env: process.env, cwd: root, platform: process.platform });
  if (git) symlinkSync(git.path, join(bin, "git"));
  const env: Record<string, string> = { HOME: home, PATH: bin, TMPDIR: tmp, SUPERBRAIN_HOME: state };
  const scripts = new Map();
  const scriptPath = (id) => join(root, `${id}.script`);
  const started = [];

  const box = {
    root,
    home,
    project,
    tmp,
    bin,
    state,
    env,
    host: { env, cwd: project, platform: process.platform },

    /** Writes text, bytes or JSON, at a path from the project folder. */
    write(path, content, mode?) {
      const full = resolve(project, path);
      mkdirSync(dirname(full), { recursive: true });
      writeFileSync(
        full,
        typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
        { mode },
      );
      return full;
    },

    /** Changes what a seat does without changing its definition. */
    script(id, script) {
      const { format = "text", transport = "stdin", number = scripts.size + 1 } = { ...scripts.get(id), ...script };
      scripts.set(id, { format, transport, number });
      box.write(scriptPath(id), { ...script, format, transport, number });
    },

    /** A seat for a config, played by fake-seat.cjs. */
    seat(id, script = {}, fields = {}) {
      box.script(id, script);
      const { format, transport } = scripts.get(id);
      const label = id[0].toUpperCase() + id.slice(1);
      const args = [FAKE_SEAT, scriptPath(id), ...(fields.args ?? [])];
      return {
        id,
        label,
        executable: process.execPath,
        prompt_transport: transport,
        output_format: format,
        ...fields,
        args,
      };
    },

    /** Puts a fake program on PATH under this name, for a preset to find. */
    install(name, script = {}) {
      box.script(name, {
        ...script,
        commands: {
          "--version": { stdout: "1.0.0\n" },
          "mcp list": { stdout: "[]\n" },
          "debug models": { exit: 2 },
          ...script.commands,
        },
      });
      return box.write(
        join(bin, name),
        `#!/bin/sh\nexec "${process.execPath}" "${FAKE_SEAT}" "${scriptPath(name)}" "$@"\n`,
        0o755,
      );
    },

    /** Writes a config and has SUPERBRAIN_CONFIG name it. */
    config(seats, more = {}) {
      env.SUPERBRAIN_CONFIG = box.write(join(root, "config.json"), { seats, ...more });
      return env.SUPERBRAIN_CONFIG;
    },

    /** A config of fake seats, given as { id: script }. */
    table(seats, more = {}) {
      return box.config(
        Object.entries(seats).map(([id, script]) => box.seat(id, script)),
        more,
      );
    },

    /** Runs superbrain; resolves with execa's result and never rejects. stdin stays open unless `input` is given. */
    run(args, { env: extra = {}, ...options } = {}) {
      const subprocess = execa(process.execPath, [BIN, ...args], {
        cwd: project,
        env: { ...env, ...extra },
        extendEnv: false,
        reject: false,
        ...options,
      });
      started.push(subprocess);
      return subprocess;
    },

    /** Runs with --json, and adds the parsed stdout as `json`. */
    async json(args, options = {}) {
      const result = await box.run([...args, "--json"], options);
      if (!result.stdout) throw new Error(`No JSON on stdout. Exit ${result.exitCode}: ${result.stderr}`);
      return { ...result, json: JSON.parse(result.stdout) };
    },

    /** How a seat was called: round, prompt, args, cwd, env, pid and the files in its folder. */
    calls: (id) => readJsonLines(`${scriptPath(id)}.calls`),
    pids: (id) => readJsonLines(`${scriptPath(id)}.pids`),
    /** The fake seats' processes, and their children, that are still running. */
    survivors: () => [...scripts.keys()].flatMap(box.pids).filter(isAlive),
    runIds: () => (existsSync(join(state, "runs")) ? readdirSync(join(state, "runs")).sort() : []),
    journal: (id = box.runIds().at(-1)) => readJsonLines(join(state, "runs", id, "events.jsonl")),
    audit: (id = box.runIds().at(-1)) => JSON.parse(readFileSync(join(state, "runs", id, "audit.json"), "utf8")),
    /** Everything in the state folder, as one text. */
    stored: () =>
      filesUnder(state)
        .map((path) => readFileSync(path, "utf8"))
        .join("\n"),
  };

  onTestFinished(async () => {
    for (const subprocess of started) subprocess.kill("SIGKILL");
    for (const pid of box.survivors()) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It ended in the meantime.
      }
    }
    rmSync(root, { recursive: true, force: true, maxRetries: 10 });
  });
  return box;
}
