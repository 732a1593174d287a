import { join } from "node:path";
import { expect, test } from "vitest";
import { consult, outcomes, QUESTION } from "./consult.js";
import { sandbox } from "./harness.js";
import { leaksIn, plantPrivateSetup } from "./private-setup.js";
import { senderOf } from "./sandbox.js";

// Too large for an argument, and full of what kimi's templates and our own would expand.
const TEMPLATES = ["cwd", "agents_md", "base_prompt", "role_additional"].map((name) => `\${${name}} $\${${name}}`);
const LARGE = `${TEMPLATES.join(" ")} {dir} {prompt} $& \n---\n${"数据库的选择很重要。".repeat(7000)} The end.`;

test.each([
  { mode: "without tools", tools: [] },
  { mode: "with a workspace", tools: ["Glob", "Grep", "Read"] },
])("a round 2 prompt of 200 KB reaches kimi whole, $mode", async ({ tools }) => {
  const box = await sandbox((request) => (senderOf(request) === "claude" ? LARGE : "OK"));
  plantPrivateSetup(box);
  box.write(join(box.project, "wiki.txt"), "A small wiki.");

  const audit = await consult(box, ["claude", "kimi"], ...(tools.length > 0 ? ["--workspace", box.project] : []));

  expect(outcomes(audit).kimi).toEqual(["OK", "OK"]);
  const second = box.requestsFrom("kimi")[1]!;
  expect(second.bytes).toBeGreaterThan(200_000);
  expect(second.system.includes(LARGE)).toBe(true);
  expect(second.system).toContain(QUESTION);
  expect(second.tools).toEqual(tools);
  expect(leaksIn([second])).toEqual([]);
});

test("the Python kimi holds both rounds under the same preset, and takes a large prompt", async () => {
  const box = await sandbox((request) => (senderOf(request) === "claude" ? LARGE : { reasoning: "Hm.", text: "OK" }));
  box.usePythonKimi();

  const audit = await consult(box, ["claude", "kimi"]);

  expect(outcomes(audit).kimi).toEqual(["OK", "OK"]);
  expect(box.requestsFrom("python-kimi").map(({ lastUserText }) => lastUserText.includes(LARGE))).toEqual([
    false,
    true,
  ]);
});

test("the Python kimi's rejected key is not_logged_in", async () => {
  const box = await sandbox(() => ({ status: 401, message: "Invalid API key" }));
  box.usePythonKimi();

  const audit = await consult(box, ["claude", "kimi"]);

  expect(outcomes(audit).kimi).toMatchObject([{ code: "not_logged_in" }]);
  expect(box.requestsFrom("python-kimi")).toHaveLength(1);
});
