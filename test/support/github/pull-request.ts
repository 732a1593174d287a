// A pull request as GitHub's REST API describes it, computed from the branches of a real repository.
import { execaSync } from "execa";

const STATUSES = { A: "added", D: "removed", M: "modified", R: "renamed" };
/** GitHub leaves out a patch that it finds too large, and a file's content above 1 MB. */
const MAX_PATCH_LINES = 3000;
const MAX_CONTENT_BYTES = 1_000_000;

export function openPullRequest({ project: cwd, env }, baseBranch: string, headBranch: string) {
  const run = (...args) =>
    execaSync("git", args, { cwd, env, extendEnv: false, reject: false, encoding: "buffer", stripFinalNewline: false });
  const git = (...args) =>
    Buffer.from(run(...args).stdout)
      .toString()
      .replace(/\n$/, "");
  const resolve = (name) => git("rev-parse", "--verify", "--quiet", name);
  const range = `${baseBranch}...${headBranch}`;

  function readBlob(sha) {
    const { exitCode, stdout } = run("cat-file", "blob", sha);
    if (exitCode !== 0) return undefined;
    const content = Buffer.from(stdout).toString("base64").replace(/.{60}/g, "$&\n");
    return { sha, size: stdout.length, encoding: "base64", content };
  }

  function describeFile([, oldId, newId, letter, ...names]) {
    const [oldName, filename = oldName] = names;
    const [patch] = /^@@ [\s\S]*/m.exec(git("diff", "-M", range, "--", oldName, filename)) ?? [];
    return {
      filename,
      previous_filename: letter === "R" ? oldName : undefined,
      status: STATUSES[letter],
      sha: letter === "D" ? oldId : newId,
      patch: patch && patch.split("\n").length <= MAX_PATCH_LINES ? patch : undefined,
    };
  }

  const listEntries = () => [
    ...git("diff", "--raw", "--no-abbrev", "-M", "-z", range).matchAll(
      /:\d+ \d+ (\w+) (\w+) (\w)\d*\0([^\0]+)\0(?:([^:\0][^\0]*)\0)?/g,
    ),
  ];

  return {
    readBlob,
    describe: () => ({
      title: "Accept cards",
      body: "Customers asked for it.",
      changed_files: listEntries().length,
      base: { ref: baseBranch, sha: resolve(baseBranch) },
      head: { ref: headBranch, sha: resolve(headBranch) },
    }),
    findMergeBase: (one, other) => git("merge-base", one, other),
    listFiles: () => listEntries().map(describeFile),
    listCommits: () =>
      git("rev-list", "--reverse", "--parents", `${baseBranch}..${headBranch}`)
        .split("\n")
        .map((row) => row.split(" "))
        .map(([sha, ...parents]) => ({ sha, parents, commit: { message: git("log", "-1", "--format=%B", sha) } })),
    readContents(path, ref) {
      const blob = readBlob(resolve(`${ref}:${path}`));
      return blob && { type: "file", ...blob, ...(blob.size > MAX_CONTENT_BYTES && { encoding: "none", content: "" }) };
    },
  };
}
