import { onTestFinished } from "vitest";
import { createAgentBackend } from "../../src/agent/backend.js";
import { ConversationKeeper } from "../../src/agent/keeper.js";
import { planRun } from "../../src/agent/plan.js";
import { createProfile } from "../../src/agent/profile.js";
import { describeBackend } from "../support/conformance.js";
import { startModelService } from "../support/model-service/service.js";
import { sandbox } from "../support/sandbox.js";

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
