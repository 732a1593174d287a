import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { createApiBackend } from "../../../src/seats/api/backend.js";
import { eventsOf } from "../../support/conformance.js";
import { sandbox } from "../../support/sandbox.js";

const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
const DONE = "data: [DONE]\n\n";

/** Serves these bodies in turn, byte for byte, to a seat whose workspace holds a.txt. */
async function ask(api, bodies, { status = 200, keepOpen = false, model = "m" } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = bodies[requests.length];
    requests.push(JSON.parse(Buffer.concat(await request.toArray()).toString()));
    response.writeHead(status)[keepOpen ? "write" : "end"](typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const box = sandbox();
  box.write("a.txt", "hello\n");
  const base_url = `http://127.0.0.1:${server.address().port}/`;
  const backend = createApiBackend(
    { kind: "api", id: "local", label: "Local", api, model, base_url },
    { host: box.host, maxOutputBytes: 10_000, workspace: box.project },
  );
  const ending = (await eventsOf(backend.open(), "Question")).at(-1);
  return { ending, messages: requests.at(-1).messages, history: JSON.stringify(requests.at(-1).messages) };
}

describe("a loose server of the OpenAI protocol", () => {
  const piece = (delta, finish_reason) => ({ choices: [{ delta, finish_reason }] });
  const [hi, stop] = [piece({ content: "Hi" }), piece({}, "stop")];
  const whole = (message, finish_reason) => ({ choices: [{ message, finish_reason }] });
  const read = (input) => ({ id: "c", function: { name: "Read", arguments: input } });

  test.each([
    ["no end mark", sse(hi, stop)],
    ["no finish reason", sse(hi) + DONE],
    ["no last blank line", sse(hi, stop).trimEnd()],
    ["events without choices", sse(hi, {}, stop, { usage: { prompt_tokens: 1 } }) + DONE],
    ["a null error", sse({ ...hi, error: null }, stop)],
    ["no stream", whole({ content: "Hi" })],
  ])("is understood with %s", async (_, body) => {
    expect((await ask("openai", [body])).ending).toMatchObject({ type: "completed", text: "Hi" });
  });

  test("is not waited for after its end mark", async () => {
    expect((await ask("openai", [sse(hi, stop) + DONE], { keepOpen: true })).ending.text).toBe("Hi");
  });

  test.each([
    ["empty finish reasons", sse(piece({ content: "Hi" }, "")), "network"],
    ["half an event", sse(hi, stop).slice(0, -9), "network"],
    ["a garbled event", `${sse(hi)}data: {oops\n\n${sse(stop)}`, "unparseable"],
    ["an error before the end mark", sse(hi, { error: "It broke" }) + DONE, "provider_error"],
    ["an error without that key", sse(hi, { type: "error", message: "It broke" }) + DONE, "provider_error"],
    ["vLLM's error", sse(hi, { object: "error", message: "It broke", code: 400 }) + DONE, "provider_error"],
    ["an error without a message", sse(hi, { error: { code: 7 } }) + DONE, "provider_error"],
    ["an event named error", `${sse(hi)}event: error\ndata: {"detail":"It broke"}\n\n${DONE}`, "provider_error"],
    ["an empty event named error", `${sse(hi)}event: error\ndata:\n\n${DONE}`, "provider_error"],
    ["a lack of resources", sse(hi, piece({}, "insufficient_system_resource")) + DONE, "provider_error"],
    ["a document at the token limit", whole({ content: "Hi" }, "length"), "output_limit"],
  ])("has not answered after %s", async (_, body, code) => {
    expect((await ask("openai", [body])).ending).toMatchObject({ error: { code }, partial_text: "Hi" });
  });

  test.each([
    ["arguments as an object", sse(piece({ tool_calls: [read({ file_path: "a.txt" })] })) + DONE],
    ["no stream", whole({ content: null, tool_calls: [read('{"file_path":"a.txt"}')] }, "tool_calls")],
  ])("can call a tool with %s", async (_, body) => {
    expect((await ask("openai", [body, sse(hi, stop)])).history).toContain("hello");
  });

  const call = read('{"file_path":"a.txt"}');
  const text = (fields) => ({ type: "reasoning.text", index: 0, format: "anthropic-claude-v1", ...fields });
  const sealed = { type: "reasoning.encrypted", index: 1, id: "c", data: "c2VhbGVk" };
  const signed = { extra_content: { google: { thought_signature: "c2ln" } } };

  test.each([
    ["DeepSeek's reasoning", [{ reasoning_content: "Hm" }, { reasoning_content: "m." }], { reasoning_content: "Hmm." }],
    ["DeepSeek's empty reasoning", [{ reasoning_content: "" }], { reasoning_content: "" }],
    [
      "OpenRouter's details, each block whole",
      [
        { reasoning: "Hm", reasoning_details: [text({ text: "Hm", signature: "" })] },
        { reasoning: "m.", reasoning_details: [text({ text: "m." })] },
        { reasoning_details: [text({ signature: "c2ln" }), sealed] },
      ],
      { reasoning_details: [text({ text: "Hmm.", signature: "c2ln" }), sealed] },
    ],
    ["OpenRouter's details without any text", [{ reasoning_details: [sealed] }], { reasoning_details: [sealed] }],
  ])("is sent back %s", async (_, deltas, echoed) => {
    const first = sse(...deltas.map((delta) => piece(delta)), piece({ tool_calls: [call] }, "tool_calls"));
    expect((await ask("openai", [first, sse(hi, stop)])).messages[2]).toMatchObject(echoed);
  });

  test("is sent back Gemini's signature, on the one of its unnumbered calls that had it", async () => {
    const first = sse(
      piece({ tool_calls: [{ ...call, ...signed }] }),
      piece({ tool_calls: [{ ...call, id: "d" }] }),
      stop,
    );
    const { tool_calls } = (await ask("openai", [first, sse(hi, stop)])).messages[2];
    expect(tool_calls.map(({ id, extra_content }) => ({ id, extra_content }))).toEqual([
      { id: "c", ...signed },
      { id: "d" },
    ]);
  });

  test.each([
    ["deepseek-flash", { reasoning_content: "" }],
    ["mistral-large", {}],
  ])("that gave no reasoning for %s is sent %j", async (model, expected) => {
    const { messages } = await ask("openai", [sse(piece({ tool_calls: [call] }), stop), sse(hi, stop)], { model });
    const { role, content, tool_calls, ...rest } = messages[2];
    expect(rest).toEqual(expected);
  });

  test("has the upstream reason of an error in its stream shown", async () => {
    const error = { code: 502, message: "Provider returned error", metadata: { raw: "Bad tool schema" } };
    const { ending } = await ask("openai", [sse(hi, { ...piece({}, "error"), error }) + DONE]);
    expect(ending.error.message).toBe("Provider returned error: Bad tool schema");
  });

  test("at a bare address that is not found gets a hint about /v1", async () => {
    expect((await ask("openai", ["Not found"], { status: 404 })).ending.error.hint).toContain("/v1");
  });
});

describe("a loose server of the Anthropic protocol", () => {
  const block = (content_block, delta) => [
    { type: "message_start", message: {} },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
  ];
  const hi = block({ type: "text", text: "" }, { type: "text_delta", text: "Hi" });
  const [reason, stop] = [{ type: "message_delta", delta: { stop_reason: "end_turn" } }, { type: "message_stop" }];
  const read = { type: "tool_use", id: "c", name: "Read" };

  test.each([
    ["no usage", sse(...hi, reason, stop)],
    ["no stop reason", sse(...hi, stop)],
    ["no message_stop", sse(...hi, reason)],
    ["a new kind of event", sse(...hi, { type: "novelty" }, reason, stop)],
  ])("is understood with %s", async (_, body) => {
    expect((await ask("anthropic", [body])).ending).toEqual({ type: "completed", text: "Hi" });
  });

  test.each([sse({ type: "error", message: "It broke" }), "event: error\ndata: It broke\n\n"])(
    "has not answered after %j",
    async (error) => {
      expect((await ask("anthropic", [sse(...hi) + error + sse(reason, stop)])).ending).toMatchObject({
        error: { code: "provider_error", message: expect.stringContaining("It broke") },
        partial_text: "Hi",
      });
    },
  );

  test("can call a tool, answer and report usage without a stream", async () => {
    const usage = { input_tokens: 5, output_tokens: 2 };
    const thought = { type: "thinking", thinking: "Hmm.", signature: "signed" };
    const { ending, history } = await ask("anthropic", [
      { content: [thought, { ...read, input: { file_path: "a.txt" } }], stop_reason: "tool_use", usage },
      { content: [{ type: "text", text: "Hi" }], usage },
    ]);
    expect(history).toMatch(/signed.*hello/);
    expect(ending).toMatchObject({ text: "Hi", usage: { input_tokens: 10, output_tokens: 4 } });
  });

  test("is not sent its model's broken arguments again", async () => {
    const broken = block(read, { type: "input_json_delta", partial_json: '{"file_' });
    const { history } = await ask("anthropic", [sse(...broken, reason, stop), sse(...hi, stop)]);
    expect(history).toMatch(/"input":\{\}.*Wrong arguments/);
  });
});

test.each(["openai", "anthropic"])(
  "an error that a server sends with status 200 keeps its reason (%s)",
  async (api) => {
    const { ending } = await ask(api, [{ error: { message: "Your credit balance is too low" } }]);
    expect(ending.error).toMatchObject({ code: "rate_limited", message: expect.stringContaining("credit balance") });
  },
);
