import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { renderExcerpt } from "../../src/material/change/excerpt.js";
import { gatherChange } from "../../src/material/change/gather.js";
import { gatherMaterial, type MaterialInput } from "../../src/material/gather.js";
import { createMasker } from "../../src/privacy/secrets.js";

/** A throwaway home with a project in it. Names are relative to the project. */
export function project(files: Record<string, string | Buffer> = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "material-")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const cwd = join(home, "project");
  const env: Record<string, string | undefined> = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  const write = (more: typeof files) => {
    for (const [name, content] of Object.entries(more)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), content);
    }
  };
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
      cwd,
      env,
      encoding: "utf8",
      stdio: "pipe",
    });
  const commit = (more: typeof files = {}, message = "change") => {
    write(more);
    git("init", "-b", "main");
    git("add", "-A");
    git("commit", "-m", message);
  };
  const gather = (input: Partial<MaterialInput>, from = ".") =>
    gatherMaterial(
      { files: [], forbidden: [], budget: { chars: 40_000, usedChars: 0 }, mask: createMasker({}), ...input },
      { env, cwd: join(cwd, from), platform: process.platform },
    );
  const change = (source) =>
    gatherChange(source, { forbidden: [], mask: createMasker({}) }, { env, cwd, platform: process.platform });
  const paths = async (...names: string[]) => (await gather({ files: names })).attachments.map(({ path }) => path);
  mkdirSync(cwd);
  write(files);
  return { home, cwd, env, write, git, commit, gather, change, paths, at: (name: string) => join(cwd, name) };
}

/** Each diff by its path, as a seat reads it. */
export const patches = ({ attachments }) =>
  Object.fromEntries(attachments.filter(({ diff }) => diff).map((file) => [file.path, renderExcerpt(file, file.diff)]));

export const numberedLines = (count, word = "line") =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");

export const KEY = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
