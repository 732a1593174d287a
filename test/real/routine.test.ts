import { expect, test } from "vitest";
import { threadSandbox } from "./threads.js";

async function routineSandbox() {
  const box = await threadSandbox();
  const routine = async (args, options?) =>
    JSON.parse((await box.superbrain(["routine", ...args, "--json"], options)).stdout);
  return Object.assign(box, { routine });
}

test("a routine consults the real claude and codex about a file, once", async () => {
  const box = await routineSandbox();
  await box.routine(["add", "notes", "SAY_question", "--on-file", "*.md", "--seat", "claude", "--seat", "codex"]);
  box.write(`${box.project}/plan.md`, "SAY_file\n");

  const { results } = await box.routine(["run"], { cwd: box.home });
  expect(results).toMatchObject([{ routine: "notes", cause: "file plan.md", status: "complete" }]);
  const audit = JSON.parse((await box.superbrain(["show", results[0].run_id, "--json"])).stdout);
  expect(audit.seats.map(({ rounds }) => rounds[0].text)).toEqual(["SAY_file SAY_question", "SAY_file SAY_question"]);
  expect(await box.routine(["run"])).toEqual({ results: [] });
});

test.each(["claude", "codex"])("a webhook becomes a turn on the real %s", async (backend) => {
  const box = await routineSandbox();
  await box.routine(["add", "triage", "SAY_prompt", "--on-webhook", "--new-thread", "--backend", backend]);
  const { results } = await box.routine(["emit", "triage", "-"], { input: '{"title":"SAY_event"}' });
  expect(results).toMatchObject([{ status: "complete" }]);
  const [{ thread_id }] = results;

  await box.routine(["add", "more", "SAY_again", "--every", "1h", "--thread", thread_id]);
  expect((await box.routine(["run"])).results).toMatchObject([{ routine: "more", status: "complete" }]);
  const { turns } = await box.thread("read", thread_id);
  expect(turns.map(({ text }) => text)).toEqual(["SAY_prompt SAY_event", "SAY_prompt SAY_event SAY_again"]);
});
