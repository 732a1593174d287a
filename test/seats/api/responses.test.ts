import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { createApiBackend } from "../../../src/seats/api/backend.js";
import { chooseProtocol } from "../../../src/seats/api/protocol.js";
import { calling, inTurn, KEY, rig } from "../../agent/rig.js";
import { eventsOf } from "../../support/conformance.js";
import { namedEvent } from "../../support/model-service/protocol.js";

const reading = { reasoning: "Let me see.", text: "Looking.", ...calling(["Read", { file_path: "a.txt" }]) };

/** The openai preset with a workspace, behind OPENAI_BASE_URL. */
async function ask(respond, fields = {}) {
  const { box, service, seat } = await rig(respond);
  box.env.OPENAI_BASE_URL = `${service.url}/v1`;
  box.write("a.txt", "hello\n");
  const options = { host: box.host, maxOutputBytes: 10_000, workspace: box.project };
  const backend = createApiBackend(seat({ base_url: undefined, model: "gpt-5.6", ...fields }), options);
  return { ending: (await eventsOf(backend.open(), "Question")).at(-1), requests: service.requests };
}

test.each([
  ["https://api.openai.com/v1", "gpt-4.1", false, "responses"],
  ["https://eu.api.openai.com/v1", "o3", false, "responses"],
  ["https://gateway.example/v1", "gpt-5.6-terra", true, "responses"],
  ["https://gateway.example/v1", "gpt-6", true, "responses"],
  ["https://gateway.example/v1", "gpt-5.6", false, "chat"],
  ["https://gateway.example/v1", "gpt-5.5", true, "chat"],
  ["https://gateway.example/v1", "gpt-oss-120b", true, "chat"],
])("%s serves %s (tools: %s) through %s", (url, model, hasTools, protocol) => {
  expect(chooseProtocol({ api: "openai", model }, url, hasTools)).toBe(protocol);
});

test("a tool loop stores nothing at OpenAI, and sends the sealed reasoning back", async () => {
  const { ending, requests } = await ask(inTurn(reading, "It says hello."), { effort: "max", max_output_tokens: 900 });

  expect(ending).toMatchObject({ text: "It says hello.", usage: { input_tokens: 40, output_tokens: 20 } });
  const { protocol, headers, body, toolResults } = requests[1];
  expect([protocol, headers.authorization]).toEqual(["responses", `Bearer ${KEY}`]);
  expect(body).toMatchObject({
    store: false,
    include: ["reasoning.encrypted_content"],
    reasoning: { effort: "max" },
    max_output_tokens: 900,
    tools: [{ name: "Read", strict: false }, {}, {}],
  });
  expect(body.input.slice(2)).toMatchObject([
    { type: "reasoning", encrypted_content: "sealed-1" },
    { role: "assistant", phase: "commentary" },
    { type: "function_call", name: "Read" },
    { type: "function_call_output" },
  ]);
  expect(toolResults[0].text).toContain("hello");
});

test("a gateway that asks for Responses gets it from then on", async () => {
  const message = "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses.";
  const { ending, requests } = await ask(inTurn({ status: 400, message }, reading), { model: "my-deployment" });

  expect(ending.text).toBe("Done.");
  expect(requests.map(({ protocol }) => protocol)).toEqual(["chat", "responses", "responses"]);
});

const half = [
  namedEvent("response.output_item.added", { output_index: 0, item: { type: "message", id: "m" } }),
  namedEvent("response.output_text.delta", { item_id: "m", output_index: 0, delta: "Half" }),
].join("");
const stream = (ending) => ({ status: 200, body: half + ending });
const error = { code: "server_error", message: "It broke" };
const incomplete = (reason) => namedEvent("response.incomplete", { response: { incomplete_details: { reason } } });

test.each([
  ["a broken connection", { text: "Half", end: "drop" }, "network", "connection"],
  ["the token limit", { text: "Half", end: "max_tokens" }, "output_limit", "token limit"],
  ["a stream that just stops", stream(""), "network", "complete"],
  ["an error event", stream(namedEvent("error", error)), "provider_error", "It broke"],
  [
    "a failed response",
    stream(namedEvent("response.failed", { sequence_number: 3, response: { error } })),
    "provider_error",
    "It broke",
  ],
  ["the content filter", stream(incomplete("content_filter")), "provider_error", "content_filter"],
  ["an early end of a new kind", stream(incomplete("novelty")), "provider_error", "novelty"],
])("%s is a failure that keeps its text, and is not repeated", async (_, reply, code, words) => {
  const { ending, requests } = await ask(inTurn(reply));

  expect(ending).toMatchObject({ error: { code, message: expect.stringContaining(words) }, partial_text: "Half" });
  expect(requests).toHaveLength(1);
});

test.skipIf(process.platform === "win32")(
  "answers that arrive under Ctrl-Z are kept, though the limit passes",
  async () => {
    const { box, service } = await rig(async () => {
      await expect.poll(() => service.requests).toHaveLength(2);
      running.kill("SIGSTOP");
      return "An answer.";
    });
    Object.assign(box.env, { OPENAI_BASE_URL: `${service.url}/v1`, OPENAI_API_KEY: KEY });
    const seats = ["--seat", "openai:gpt-5.6", "--seat", "openai:gpt-6"];
    const running = box.run([
      "consult",
      "Why?",
      ...seats,
      "--workspace",
      ".",
      "--rounds",
      "1",
      "--timeout",
      "5",
      "--json",
    ]);
    onTestFinished(() => void running.kill("SIGKILL"));
    await expect.poll(() => service.requests.filter(({ answeredAt }) => answeredAt)).toHaveLength(2);
    await sleep(5000);
    running.kill("SIGCONT");

    expect(JSON.parse((await running).stdout).status).toBe("complete");
    expect(service.requests.map(({ protocol }) => protocol)).toEqual(["responses", "responses"]);
  },
);
