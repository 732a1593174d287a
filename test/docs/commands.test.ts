import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { BIN, sandbox } from "../support/sandbox.js";
import { readDocument, shellFences } from "./fences.js";

const ANSWER = "It holds up.\nPOSITION: Keep it simple.\nANSWER: A";

const findings = ["Jobs are held only in memory.", "A set drops a repeated job."].map((title) => ({ title }));
const verdicts = ["F1", "F2"].map((id) => ({ id, verdict: "confirm" }));
const REVIEWS = [{ has: "BEGIN DIFF", text: JSON.stringify({ findings, verdicts }) }];

/** A user's machine: fake CLIs under the presets' names, `superbrain` on PATH, and a repository with changes. */
async function machine(when = []) {
  const box = sandbox();
  const commands = {
    "auth status": { stdout: '{"loggedIn": true}' },
    "doctor --json": { stdout: '{"auth.credentials": {"status": "ok"}}' },
  };
  box.install("claude", { format: "claude-json", text: ANSWER, commands, when });
  box.install("codex", { format: "codex-jsonl", text: ANSWER, commands, when });
  box.write(join(box.bin, "superbrain"), `#!/bin/sh\nexec node "${BIN}" "$@"\n`, 0o755);
  for (const name of ["cat", "mktemp", "rm"]) {
    box.write(join(box.bin, name), `#!/bin/sh\nPATH="${process.env.PATH}" exec ${name} "$@"\n`, 0o755);
  }
  /** Stops at the first command that fails. `ID` in a script stands for the latest run. */
  const sh = (script: string) =>
    execa("/bin/sh", ["-ec", script.replace(/\bID\b/g, "last")], {
      cwd: box.project,
      env: box.env,
      extendEnv: false,
      input: "",
      reject: false,
    });
  box.write("src/queue.ts", "export const queue = [];\n");
  await sh("git init -b main && git add . && git -c user.name=T -c user.email=t@example.com commit -m first");
  box.write("src/queue.ts", "export const queue = new Set();\n");

  async function runFences(document: string) {
    for (const fence of shellFences(readDocument(document))) {
      // Getting and installing the package is the packaging tests' job.
      const script = fence.replace(/^(npm|git clone) .*\n/gm, "");
      const { exitCode, stdout, stderr } = await sh(script);
      expect(exitCode, `${script}\n${stdout}\n${stderr}`).toBe(0);
    }
    const runs = box.runIds().map((id) => box.audit(id));
    const followUp = runs.find(({ follows }) => follows);
    return { followUp, first: runs.find(({ id }) => id === followUp?.follows) };
  }
  return { box, runFences };
}

test("every command in SKILL.md runs, in the order shown", async () => {
  const { box, runFences } = await machine(REVIEWS);
  box.config(["claude", "codex"]);
  await runFences("SKILL.md");
  const [question, , again] = box
    .runIds()
    .slice(0, 3)
    .map((id) => box.audit(id));
  expect(again.findings.map(({ since }) => since)).toEqual(["open", "dismissed"]);
  expect(question).toMatchObject({
    status: "complete",
    files: [{ path: "src/queue.ts" }],
    baseline: { text: expect.stringContaining("Keep SQLite") },
    verdict: { sided_with: ["codex"] },
  });
});

test("every command in README.md runs, in the order shown, for a newcomer with two CLIs and no config", async () => {
  const { box, runFences } = await machine(REVIEWS);
  box.write("design.md", "# The export\n");
  const { first } = await runFences("README.md");
  expect(first).toMatchObject({ status: "complete", files: [{ path: "design.md" }] });
  expect(box.audit(box.runIds()[1]).findings.map(({ since }) => since)).toEqual(["open", "dismissed"]);
});

test("every link between the pages leads to a page and a heading that exist", () => {
  const pages = [
    "README.md",
    "CONTRIBUTING.md",
    ...readdirSync(packagePath("docs"))
      .filter((name) => name.endsWith(".md"))
      .map((name) => `docs/${name}`),
  ];
  const listAnchors = (page) =>
    [...readDocument(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...readDocument(page).matchAll(/\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(packagePath(target)) && (!anchor || listAnchors(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
