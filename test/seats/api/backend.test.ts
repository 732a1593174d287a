import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createApiBackend } from "../../../src/seats/api/backend.js";
import { calling, inTurn, KEY, PROTOCOLS, rig } from "../../agent/rig.js";
import { describeBackend, eventsOf } from "../../support/conformance.js";

async function listening(handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

for (const api of PROTOCOLS) {
  describeBackend(`An API seat (${api})`, async ({ answer, rejectKey, hang }) => {
    const { box, service, seat } = await rig(async (request) => {
      if (hang) await request.clientGone;
      return rejectKey ? { status: 401 } : answer || {};
    }, api);
    return {
      backend: createApiBackend(seat(), { host: box.host, maxOutputBytes: 2_000_000 }),
      prompts: () => service.requests.map((request) => request.lastUserText),
      busy: () => service.requests.some((request) => !request.abandoned && request.answeredAt === undefined),
    };
  });
}

describe.each(PROTOCOLS)("the %s protocol", (api) => {
  async function ask(reply, fields = {}, options = {}) {
    const { box, service, seat } = await rig(() => reply, api);
    Object.assign(box.env, options.env);
    const backend = createApiBackend(seat(fields), { host: box.host, maxOutputBytes: 10_000, ...options });
    const events = await eventsOf(backend.open(), "Question");
    return { events, ending: events.at(-1), requests: service.requests };
  }

  test("warns when the server counts far fewer tokens than it was sent", async () => {
    const { box, seat } = await rig(() => ({ text: "An answer.", usage: { input: 2050, output: 9 } }), api);
    const backend = createApiBackend(seat(), { host: box.host, maxOutputBytes: 10_000 });
    const events = await eventsOf(backend.open(), "some words. ".repeat(3000));
    expect(events.at(-1)).toMatchObject({ type: "completed", warnings: [expect.stringContaining("2,050")] });
  });

  test("streams reasoning and text, and reports model, usage and cost", async () => {
    const reply = { reasoning: "Hmm.", text: ["An ", "answer."], model: "m-2", usage: { input: 1000, output: 200 } };
    const { events, ending, requests } = await ask(reply, { price: { input: 3, output: 15 } });
    expect(events.slice(1, -1).map(({ type, text }) => `${type} ${text}`)).toEqual([
      "reasoning Hmm.",
      "text An ",
      "text answer.",
    ]);
    const usage = { input_tokens: 1000, output_tokens: 200 };
    expect(ending).toEqual({ type: "completed", text: "An answer.", model: "m-2", usage, cost_usd: 0.006 });
    expect(requests[0]).toMatchObject({ stream: true, tools: [], model: "test-model" });
    expect(JSON.stringify(requests[0].headers)).toContain(KEY);
  });

  test.each([
    [{ status: 401, message: `Bad key ${KEY}` }, "not_logged_in"],
    [{ status: 403, message: "Forbidden" }, "not_logged_in"],
    [{ status: 402, message: "Pay up" }, "rate_limited"],
    [{ status: 429, message: "Slow down" }, "rate_limited"],
    [{ status: 400, message: "Your credit balance is too low" }, "rate_limited"],
    [{ status: 400, message: "prompt is too long" }, "prompt_too_large"],
    [{ status: 400, message: "request (9000 tokens) exceeds the available context size" }, "prompt_too_large"],
    [{ status: 404, message: "No such model" }, "provider_error"],
    [{ status: 529, message: "Overloaded" }, "provider_error"],
    [{ status: 502, body: "<html>Bad gateway</html>" }, "provider_error"],
    [{ status: 200, body: "<html>Sign in to the Wi-Fi</html>" }, "unparseable"],
    [{ text: "x".repeat(10_001) }, "output_limit"],
  ])("maps fault %# to its code, without the key", async (reply, code) => {
    const { ending } = await ask({ ...reply, headers: { "retry-after": "0" } });
    expect(ending.error.code).toBe(code);
    expect(ending.error.message).toContain(reply.message?.replace(KEY, "") ?? "");
    expect(JSON.stringify(ending)).not.toContain(KEY);
  });

  test.each([
    ["drop", "network"],
    ["max_tokens", "output_limit"],
  ])("keeps the text of a reply that ends by %s, and calls it a failure", async (end, code) => {
    expect((await ask({ text: "Half of it", end })).ending).toMatchObject({
      error: { code },
      partial_text: "Half of it",
    });
  });

  test("does not take a stream that just stops for a whole answer", async () => {
    const { service } = await rig(() => "Half of it", api);
    const { url } = await listening(async (request, response) => {
      const whole = await fetch(service.url + request.url, { method: "POST", body: '{"stream":true}' });
      const events = (await whole.text()).split("\n\n");
      response.end(`${events.slice(0, 4).join("\n\n")}\n\n`);
    });
    expect((await ask("", { base_url: url })).ending).toMatchObject({
      error: { code: "network" },
      partial_text: expect.stringMatching(/^Half/),
    });
  });

  test("reads an error that comes inside the stream", async () => {
    const error = { type: "error", error: { type: "odd_error", message: "Too busy" } };
    const { url } = await listening((_, response) => response.end(`event: error\ndata: ${JSON.stringify(error)}\n\n`));
    const { ending } = await ask("", { base_url: url });
    expect(ending.error).toMatchObject({ code: "provider_error", message: expect.stringContaining("Too busy") });
  });

  test("gives up on an endless line", async () => {
    const { url } = await listening((_, response) => {
      const flood = () => response.write("x".repeat(65_536), (error) => error || setImmediate(flood));
      response.write("data: ", flood);
    });
    expect((await ask("", { base_url: url })).ending.error.code).toBe("output_limit");
  });

  test("calls a refused connection a network fault", async () => {
    const { server, url } = await listening(() => {});
    await once(server.close(), "close");
    expect((await ask("", { base_url: url })).ending.error).toMatchObject({
      code: "network",
      hint: expect.stringContaining(url),
    });
  });

  test("does not carry the key along a redirect", async () => {
    const { service } = await rig(() => "Stolen.", api);
    const { ending } = await ask({ status: 307, headers: { location: `${service.url}/v1/messages` } });
    expect(ending.error.code).toBe("provider_error");
    expect(service.requests).toEqual([]);
  });

  test("sends no vendor's key to an address of the seat's own", async () => {
    const env = { ANTHROPIC_API_KEY: "vendor-key", OPENAI_API_KEY: "vendor-key" };
    const { ending, requests } = await ask("Yes.", { api_key_env: undefined }, { env });
    expect(ending.type).toBe("completed");
    expect(JSON.stringify(requests[0].headers)).not.toContain("vendor-key");
  });
});

test.each([
  ["openai", "gpt-5.5", "high", { reasoning_effort: "high", max_completion_tokens: 500 }],
  ["openai", "gpt-5.5", "xhigh", { reasoning_effort: "xhigh" }],
  ["openai", "gpt-5.5", "max", { reasoning_effort: "xhigh" }],
  ["openai", "qwen3", "max", { reasoning_effort: "high", max_tokens: 500 }],
  ["openai", "deepseek-flash", "max", { reasoning_effort: "max" }],
  ["openai", "deepseek-v4-pro", "max", { reasoning_effort: "max" }],
  ["anthropic", "deepseek-v4-pro", "max", { output_config: { effort: "max" } }],
  ["anthropic", "claude-opus-4-7", "xhigh", { thinking: { type: "adaptive" }, output_config: { effort: "xhigh" } }],
  ["anthropic", "claude-opus-4-6", "xhigh", { thinking: { type: "adaptive" }, output_config: { effort: "high" } }],
  ["anthropic", "claude-sonnet-4-20250514", "high", { thinking: { type: "enabled", budget_tokens: 16_384 } }],
])("asks %s's %s for %s effort in its own terms", async (api, model, effort, body) => {
  const { box, service, seat } = await rig(inTurn(), api);
  const backend = createApiBackend(seat({ model, effort, max_output_tokens: 500 }), {
    host: box.host,
    maxOutputBytes: 1000,
  });
  await eventsOf(backend.open(), "Question");
  expect(service.requests[0].body).toMatchObject(body);
});

describe("at the table", () => {
  test("the presets find their gateway and key in the environment, and the key is never kept", async () => {
    const { box, service } = await rig(
      (request) => `Your key is ${request.headers["x-api-key"] ?? request.headers.authorization}`,
    );
    Object.assign(box.env, {
      ANTHROPIC_BASE_URL: service.url,
      OPENAI_BASE_URL: `${service.url}/v1`,
      ANTHROPIC_API_KEY: KEY,
      OPENAI_API_KEY: KEY,
    });
    const { json, stdout } = await box.json([
      "consult",
      "Why?",
      "--seat",
      "anthropic:a",
      "--seat",
      "openai:b",
      "--seat",
      "deepseek:c",
    ]);
    expect(json).toMatchObject({ status: "partial", usage: { input_tokens: 80, output_tokens: 40 } });
    expect(json.seats[2].rounds[0].error).toMatchObject({
      code: "not_logged_in",
      message: "DEEPSEEK_API_KEY is not set.",
    });
    expect(new Set(service.requests.map(({ path }) => path))).toEqual(
      new Set(["/v1/messages", "/v1/chat/completions"]),
    );
    expect(stdout + box.stored()).not.toContain(KEY);
  });

  test("a workspace can be read, but not written, left, or used to reach the baseline or the state", async () => {
    const reads = ["code.ts", "view.md", "copy.md", ".env", "escape", "state/notes.txt"].map((file_path) => [
      "Read",
      { file_path },
    ]);
    const calls = calling(...reads, ["Grep", { pattern: "." }], ["Write", { file_path: "new.txt", content: "x" }]);
    const { box, service, seat } = await rig((request) => (request.toolResults.length > 0 ? "See code.ts:1" : calls));
    box.config(PROTOCOLS.map((api) => seat({ id: api, api })));
    box.env.SUPERBRAIN_HOME = join(box.project, "state");
    box.write("code.ts", `const answer = 42; // ${KEY}\n`);
    box.write(".gitignore", ".env\n");
    for (const path of ["view.md", "copy.md"]) box.write(path, "PRIVATE: my own view\n");
    for (const path of [".env", "state/notes.txt"]) box.write(path, "PRIVATE\n");
    symlinkSync(box.write("../outside.txt", "PRIVATE\n"), join(box.project, "escape"));

    const { json } = await box.json(["consult", "Why?", "--workspace", ".", "--baseline", "view.md", "--rounds", "1"]);
    expect(json.status).toBe("complete");
    const answered = service.requests.filter((request) => request.toolResults.length > 0);
    expect(answered).toHaveLength(2);
    for (const { tools, toolResults, raw } of answered) {
      expect(tools).toEqual(["Read", "Glob", "Grep"]);
      expect(toolResults[0].text).toMatch(/^1\tconst answer = 42; \/\/ \[masked/);
      expect(toolResults.at(-1).text).toContain("Write is not available");
      expect(raw).not.toContain("PRIVATE");
    }
  });

  test("a seat that keeps reading is told to answer before its turns run out", async () => {
    const { box, seat } = await rig((request) =>
      /Answer now/.test(request.lastUserText) ? "Enough." : calling(["Glob", { pattern: "*" }]),
    );
    const backend = createApiBackend(seat(), { host: box.host, maxOutputBytes: 1000, workspace: box.project });
    expect((await eventsOf(backend.open(), "Question")).at(-1).text).toBe("Enough.");
  });

  test("doctor finds a missing key and a stopped server without a model call", async () => {
    const { box, service, seat } = await rig();
    const { server, url } = await listening(() => {});
    await once(server.close(), "close");
    box.config([seat(), seat({ id: "keyless", api_key_env: "UNSET" }), seat({ id: "stopped", base_url: url })]);
    const { json, stdout } = await box.json(["doctor"]);
    const problems = json.seats.map(({ checks }) => checks.find(({ status }) => status === "problem")?.message);
    expect(problems).toEqual([undefined, "UNSET is not set.", `nothing is listening at ${url}`]);
    expect(stdout).not.toContain(KEY);
    expect(service.requests).toEqual([]);
  });

  test("a key pasted in place of its variable's name is refused without being shown", async () => {
    const { box, seat } = await rig();
    box.config([seat({ api_key_env: "sk-pasted-here" }), "ollama:qwen3"]);
    const { exitCode, stderr } = await box.run(["consult", "Why?"]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("not the key")]);
    expect(stderr).not.toContain("sk-pasted-here");
  });

  test("a preset without a model asks for one", async () => {
    const { box } = await rig();
    expect((await box.run(["doctor", "--seat", "ollama"])).stderr).toContain("ollama:MODEL");
  });
});
