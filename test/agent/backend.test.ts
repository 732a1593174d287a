import { expect, onTestFinished, test } from "vitest";
import { createAgentBackend } from "../../src/agent/backend.js";
import { ConversationKeeper } from "../../src/agent/keeper.js";
import { planRun } from "../../src/agent/plan.js";
import { createProfile } from "../../src/agent/profile.js";
import { describeBackend, eventsOf } from "../support/conformance.js";
import { startModelService } from "../support/model-service/service.js";
import { linkCodexAsNpmDoes } from "../support/npm-codex.js";
import { sandbox } from "../support/sandbox.js";
import { installFakes } from "../threads/install-fakes.js";

async function createBackend(seat, box) {
  const plan = await planRun(createProfile({ seat }, box.host), "The task", {});
  return createAgentBackend(plan, new ConversationKeeper(box.root, "run", plan));
}

for (const [vendor, format] of Object.entries({ claude: "claude-json", codex: "codex-jsonl" })) {
  describeBackend(`a ${vendor} agent`, async ({ answer, rejectKey, hang }) => {
    const box = sandbox();
    const refusal = rejectKey && { stdout: "", stderr: "error: 401 Invalid Authentication\n", exit: 1 };
    box.install(vendor, { format, text: answer, hang, commands: { mcp: { stdout: "[]" } }, ...refusal });
    return {
      backend: await createBackend(vendor, box),
      prompts: () => box.calls(vendor).map(({ prompt }) => prompt),
      busy: () => box.survivors().length > 0,
    };
  });
}

function withCodexServer(script) {
  const box = sandbox();
  installFakes(box.root, box.bin);
  linkCodexAsNpmDoes(box);
  box.script("codex", { version: "codex-cli 0.177.3", ...script });
  return box;
}

describeBackend("a codex agent on the app-server", async ({ answer, rejectKey, hang }) => {
  const box = withCodexServer({ answer, rejectKey, always: hang && "HOLD never" });
  return {
    backend: await createBackend("codex", box),
    prompts: () => box.calls("codex").map(({ prompt }) => prompt),
    busy: () => box.survivors().length > 0,
  };
});

test.each([
  ["ignores an interrupt is ended", "cancelled", (stopper) => stopper.abort()],
  ["dies is a failure, and is not asked again", "exit_failure", (_stopper, pid) => process.kill(pid, "SIGKILL")],
])("an app-server that %s", async (_name, code, act) => {
  const box = withCodexServer({ always: "DEAF" });
  const stopper = new AbortController();
  const events = eventsOf((await createBackend("codex", box)).open(), "Question", stopper.signal);
  await expect.poll(() => box.calls("codex")).toHaveLength(1);
  act(stopper, box.calls("codex")[0].pid);
  expect((await events).at(-1).error.code).toBe(code);
  expect([box.calls("codex").length, box.survivors()]).toEqual([1, []]);
});

test.each([
  ["is old", "0.176.9", undefined],
  ["has no app-server that starts", "0.177.3", { exit: 2 }],
])("a Codex that %s gets the task through codex exec", async (_name, version, server) => {
  const box = sandbox();
  const commands = { mcp: { stdout: "[]" }, "--version": { stdout: `codex-cli ${version}` }, "app-server": server };
  box.install("codex", { format: "codex-jsonl", text: "Yes.", commands });
  linkCodexAsNpmDoes(box);
  const events = await eventsOf((await createBackend("codex", box)).open(), "Question");
  expect(events.at(-1)).toMatchObject({ type: "completed", text: "Yes." });
  expect(box.calls("codex").map(({ args }) => args[0])).toEqual(["exec"]);
});

describeBackend("an API agent", async ({ answer, rejectKey, hang }) => {
  let waiting = 0;
  const service = await startModelService(async (request) => {
    if (!hang) return rejectKey ? { status: 401 } : answer;
    waiting++;
    await request.clientGone;
    waiting--;
    return "";
  });
  onTestFinished(() => service.close());
  const seat = { kind: "api", id: "local", label: "Local", api: "openai", model: "m", base_url: `${service.url}/v1` };
  return {
    backend: await createBackend(seat, sandbox()),
    prompts: () => service.requests.map(({ lastUserText }) => lastUserText),
    busy: () => waiting > 0,
  };
});
