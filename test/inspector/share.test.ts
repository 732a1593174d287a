import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { threadBox } from "../threads/thread-box.js";

const dataOf = (page) => /<script type="application\/json" id="shared-run">(.*?)<\/script>/s.exec(page)[1];

test("a shared page tells nothing of the machine, and keeps the baseline sealed until a verdict", async () => {
  const box = sandbox();
  const text = `See ${box.home}/notes.txt, ${box.project}/a.js and ${box.state}, not ${box.home}work. Pass quiet9heron4lamp.`;
  box.table({ ash: { text, format: "codex-jsonl", first: "A banner from my laptop\n" }, elm: {} });
  const baseline = box.write("view.txt", "My own view is that we should wait.");
  await box.run(["consult", "Which?", "-f", box.write("a.js", "let a;"), "--baseline", baseline]);
  await box.run(["synthesize", "last", "--chair", "elm"]);
  for (const words of ["my laptop", "session_id", "config_path", "should wait", "quiet9heron4lamp"])
    expect(JSON.stringify(box.journal())).toContain(words);

  const { stdout, stderr } = await box.run(["show", "last", "--html"], { env: { MY_API_KEY: "quiet9heron4lamp" } });
  expect(stderr).toContain("the text of 1 file");
  const data = dataOf(stdout);
  expect(data).toContain(`See ~/notes.txt, ./a.js and $SUPERBRAIN_HOME, not ${box.home}work. Pass [masked:`);
  const hashes = [box.audit().baseline.sha256, box.audit().chair.hash];
  for (const words of [
    "my laptop",
    "session_id",
    "config_path",
    "should wait",
    "quiet9heron4lamp",
    box.root,
    ...hashes,
  ])
    expect(data.replaceAll(`${box.home}work`, "")).not.toContain(words);

  await box.run(["verdict", "last", "Go."]);
  expect((await box.run(["show", "last", "--html"])).stdout).toContain("should wait");
});

test("a shared turn keeps what was asked for approval, without the vendor's ids", async () => {
  const box = threadBox();
  await box.start("fixer", "codex", "RUN", { policy: "workspace-write" });
  await expect.poll(() => JSON.stringify(box.journal())).toContain("threadId");
  const data = dataOf((await box.run(["show", "last", "--html"])).stdout);
  expect(data).toContain("touch made.txt");
  expect(data).not.toMatch(/threadId|thread_id|session_id/);
});

test("the page goes to a named file, or under --json to one named after the run", async () => {
  const box = sandbox();
  box.table({ ash: {}, elm: {} });
  const { id } = (await box.json(["consult", "Which?", "--rounds", "1"])).json;
  const { json } = await box.json(["show", "last", "--html"]);
  expect(json).toEqual({ id, path: join(box.project, `superbrain-${id}.html`) });
  const { stdout } = await box.run(["show", "last", "-o", "~/run.html"]);
  expect(stdout).toBe(join(box.home, "run.html"));
  expect(readFileSync(stdout, "utf8")).toBe(readFileSync(json.path, "utf8"));

  for (const args of [
    ["-o", "no/such/folder.html"],
    ["--html", "--seat", "ash"],
    ["-o", "a.html", "--round", "1"],
  ])
    expect((await box.run(["show", "last", ...args])).exitCode, args.join(" ")).toBe(2);
});
