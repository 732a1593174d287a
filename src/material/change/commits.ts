import { computeHash } from "../../base/hash.js";
import { counted } from "../../base/text.js";
import type { Git } from "../git.js";
import type { Attachment, Note } from "../material.js";
import type { Commit } from "./change.js";

export const COMMITS_PATH = "commit messages";

/** The commits that lead from `base` to `head`, oldest first. A merge is read only if it is all there is. */
export async function readCommits(
  git: Git,
  base: string | undefined,
  head: string,
  pathspecs: string[],
): Promise<Commit[]> {
  const list = async (...options: string[]): Promise<Commit[]> => {
    // Unlike git log, rev-list never runs a signature checker that the repository's config names.
    const format = ["--reverse", "--encoding=UTF-8", "--format=%x00%H%x00%B%x00"];
    const output = await git.run([
      "rev-list",
      ...format,
      ...options,
      base ? `${base}..${head}` : head,
      "--",
      ...pathspecs,
    ]);
    const records = [...output.matchAll(/\0(\w+)\0([^\0]*)\0/g)];
    return records.map(([, id = "", message = ""]) => ({ id, message: message.trim() }));
  };
  const commits = await list("--no-merges");
  return commits.length > 0 ? commits : list();
}

/** The whole messages if they fit, or else as many of the newest first lines as do. */
export function packCommits(commits: Commit[], maxChars: number): { attachment?: Attachment; note?: Note } {
  if (commits.length === 0) return {};
  const attach = (text: string): Attachment => ({
    kind: "commits",
    path: COMMITS_PATH,
    text,
    sha256: computeHash(text),
    bytes: Buffer.byteLength(text),
  });
  const messages = commits.map(({ id, message }) => `${id.slice(0, 8)} ${message}`);
  const whole = messages.join("\n\n");
  if (whole.length <= maxChars) return { attachment: attach(whole) };

  const subjects: string[] = [];
  let room = maxChars;
  for (const message of messages.toReversed()) {
    const [subject = ""] = message.split("\n", 1);
    room -= subject.length + 1;
    if (room < 0) break;
    subjects.push(subject);
  }
  if (subjects.length === 0) return { note: { path: COMMITS_PATH, note: "are left out, to fit the limit" } };
  const which =
    subjects.length < commits.length ? ` of the last ${subjects.length} of ${counted(commits.length, "commit")}` : "";
  const note = { path: COMMITS_PATH, note: `are cut to the first lines${which}, to fit the limit` };
  return { attachment: attach(subjects.reverse().join("\n")), note };
}
