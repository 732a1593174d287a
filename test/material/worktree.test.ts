import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createWorktree, restoreWorktree, runGit } from "../../src/material/worktree.js";
import { removeUnchangedWorktree } from "../../src/material/worktree-report.js";
import { sandbox } from "../support/sandbox.js";

async function repository() {
  const box = sandbox();
  const git = (cwd, ...args) => runGit(cwd, ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], box.host);
  box.write("app/main.txt", "one\n");
  box.write(".gitignore", "*.log\n");
  for (const args of [["init"], ["add", "."], ["commit", "-m", "First"]]) await git(box.project, ...args);
  return { box, git, create: () => createWorktree(join(box.project, "app"), "Fix ../it 修", box.host) };
}

test("an unchanged worktree goes with its branch, and can be brought back", async () => {
  const { box, git, create } = await repository();
  const { worktree, cwd, warnings } = await create();
  expect([worktree.branch, cwd, warnings]).toEqual([
    expect.stringMatching(/^superbrain\/fix-it-/),
    join(worktree.path, "app"),
    [],
  ]);
  expect(await git(box.project, "status", "--porcelain")).toBe("");
  expect(await removeUnchangedWorktree(worktree, box.host)).toMatchObject({ removed: true, changes: [] });
  expect([existsSync(cwd), await git(box.project, "branch", "--list", "superbrain/*")]).toEqual([false, ""]);

  await restoreWorktree(worktree, cwd, box.host);
  rmSync(worktree.path, { recursive: true });
  await restoreWorktree(worktree, cwd, box.host);
  expect(existsSync(join(cwd, "main.txt"))).toBe(true);
});

test("any kind of change keeps it", async () => {
  const { box, git, create } = await repository();
  box.write("draft.txt", "");
  const changed = (path, kind) => ({ changes: [{ path, kind }] });
  const cases = [
    [(cwd) => box.write(join(cwd, "main.txt"), "two\n"), changed("app/main.txt", "update")],
    [(cwd) => rmSync(join(cwd, "main.txt")), changed("app/main.txt", "delete")],
    [(cwd) => box.write(join(cwd, "new/新 file"), ""), changed("app/new/新 file", "add")],
    [(cwd) => box.write(join(cwd, "notes.log"), ""), changed("app/notes.log", "add")],
    [(cwd) => git(cwd, "commit", "--allow-empty", "-m", "Second"), { commits: 1 }],
    [(cwd) => box.write(join(cwd, "../.git"), "gitdir: elsewhere"), { error: expect.any(String) }],
  ];
  for (const [change, found] of cases) {
    const { worktree, cwd, warnings } = await create();
    expect(warnings.join()).toContain("uncommitted");
    await change(cwd);
    expect(await removeUnchangedWorktree(worktree, box.host)).toMatchObject({ removed: false, ...found });
    expect(existsSync(worktree.path)).toBe(true);
  }
});

test("there is none outside a repository, or before its first commit", async () => {
  const box = sandbox();
  await expect(createWorktree(box.project, "a", box.host)).rejects.toThrow("not a git repository");
  await runGit(box.project, ["init"], box.host);
  await expect(createWorktree(box.project, "a", box.host)).rejects.toMatchObject({
    hint: expect.stringContaining("commit"),
  });
});
