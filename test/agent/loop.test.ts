import { describe, expect, test } from "vitest";
import * as z from "zod";
import { defineTool } from "../../dist/index.js";
import { calling, eventsOf, inTurn, never, PROTOCOLS, rig } from "./rig.js";

const tool = (name, run, readOnly = true) =>
  defineTool({ name, description: name, input: z.object({ id: z.string().optional() }), readOnly, run });
const ping = tool("ping", () => "pong");
const now = { "retry-after": "0" };

describe.each(PROTOCOLS)("over %s", (api) => {
  test("a run yields its events and sends the model back what it wrote", async () => {
    const { agent, service } = await rig(
      inTurn({ reasoning: "Let me see.", text: ["Looking."], ...calling(["ping"]) }, { text: ["Found."] }),
      api,
    );
    const running = agent({ tools: [ping] }).run("Look.");
    expect((await eventsOf(running)).map(({ type }) => type)).toEqual([
      "started",
      "reasoning",
      "text",
      "tool_call",
      "tool_result",
      "text",
    ]);
    expect(await running).toMatchObject({
      ok: true,
      text: "Found.",
      stop_reason: "completed",
      usage: { input_tokens: 40, output_tokens: 20 },
    });
    expect(service.requests[1].toolResults).toMatchObject([{ text: "pong" }]);
    expect(service.requests[1].raw).toContain(
      api === "anthropic" ? '"signature":"c2lnbmVk"' : '"reasoning_content":"Let me see."',
    );
  });

  test("it backs off on 429, 5xx and a dropped stream, up to a limit", async () => {
    const { agent, service } = await rig(
      inTurn({ text: "Half", end: "drop" }, { status: 429, headers: now }, { status: 503, headers: now }),
      api,
    );
    const running = agent().run("Go.");
    expect((await eventsOf(running)).filter(({ type }) => type === "notice")).toHaveLength(3);
    expect((await running).text).toBe("Done.");
    service.respond = () => ({ status: 500, headers: now });
    expect((await agent({ maxRetries: 1 }).run("Go.")).error.code).toBe("provider_error");
    expect(service.requests).toHaveLength(6);
  });

  test("a reply cut by the token limit is continued, and its tool calls are not run", async () => {
    const { agent, service } = await rig(
      inTurn({ text: "The be", end: "max_tokens", ...calling(["ping"]) }, "ginning."),
      api,
    );
    expect((await agent({ tools: [ping] }).run("Go.")).text).toBe("The beginning.");
    expect(service.requests[1].toolResults).toEqual([]);
  });
});

test.each([{ status: 401 }, { status: 400 }, { status: 429, headers: { "retry-after": "3600" } }])(
  "%j is not retried",
  async (reply) => {
    const { agent, service } = await rig(() => reply);
    expect((await agent().run("Go.")).ok).toBe(false);
    expect(service.requests).toHaveLength(1);
  },
);

test("neighbouring reads run together, and a write waits for them and holds up the next", async () => {
  const { use } = await rig();
  const log = [];
  const step = async ({ id }) => {
    log.push(`+${id}`);
    await new Promise((resolve) => setImmediate(resolve));
    log.push(`-${id}`);
    return id;
  };
  const calls = ["look a", "look b", "change c", "change d", "look e"]
    .map((call) => call.split(" "))
    .map(([name, id]) => [name, { id }]);
  expect(await use(calls, { tools: [tool("look", step), tool("change", step, false)] })).toEqual([..."abcde"]);
  expect(log.join(" ")).toBe("+a +b -a -b +c -c +d -d +e -e");
});

test("a tool's value, error and excess all reach the model in usable form", async () => {
  const { use } = await rig();
  const tools = [
    tool("value", () => ({ n: 1 })),
    tool("broken", () => Promise.reject(new Error("No luck"))),
    tool("long", () => `start${"x".repeat(1000)}end`),
  ];
  const results = await use([["value"], ["broken"], ["long"]], { tools, maxToolOutputChars: 200 });
  expect(results).toEqual([
    '{"n":1}',
    "No luck",
    expect.stringMatching(/^startx+…\n\[808 characters left out\]\nx+end$/),
  ]);
});

describe("limits", () => {
  const endless = () => ({ ...calling(["ping"]), usage: { input: 1000, output: 0 } });

  test("turns", async () => {
    const { agent, service } = await rig(endless);
    expect(await agent({ tools: [ping], maxTurns: 3 }).run("Go.")).toMatchObject({
      ok: false,
      stop_reason: "max_turns",
    });
    expect(service.requests).toHaveLength(3);
  });

  test("spend, which needs a price and a service that counts", async () => {
    const { agent, seat, service } = await rig(endless);
    await expect(agent({ maxCostUsd: 1 }).run("Go.")).rejects.toThrow("needs a price");
    const limited = agent({ seat: seat({ price: { input: 100, output: 0 } }), tools: [ping], maxCostUsd: 0.25 });
    expect(await limited.run("Go.")).toMatchObject({ stop_reason: "max_cost", cost_usd: 0.3 });
    service.respond = () => ({ ...endless(), usage: { input: 0, output: 0 } });
    expect((await limited.run("Go.")).error.message).toContain("no token counts");
  });

  test("spend at a listed model's price, call by call", async () => {
    // Two such prompts together would reach this model's higher rate for long ones.
    const { agent, seat } = await rig(() => ({ ...endless(), usage: { input: 150_000, output: 0 } }));
    const limited = agent({ seat: seat({ model: "gemini-2.5-pro" }), tools: [ping], maxCostUsd: 0.3 });
    expect(await limited.run("Go.")).toMatchObject({ stop_reason: "max_cost", cost_usd: 0.375, cost_estimated: true });
  });

  test("time", async () => {
    const { agent } = await rig(never);
    expect(await agent({ timeout: 0.1 }).run("Go.")).toMatchObject({
      stop_reason: "timeout",
      error: { code: "timeout" },
    });
  });

  test("an interruption does not wait for a tool that ignores it, and leaves a conversation that can go on", async () => {
    const { agent, service } = await rig(inTurn(calling(["ping"], ["stuck"], ["ping"])));
    const stopper = new AbortController();
    const stuck = tool("stuck", () => new Promise(() => stopper.abort()), false);
    const worker = agent({ tools: [ping, stuck] });
    expect(await worker.run("Go.", { signal: stopper.signal })).toMatchObject({ ok: false, stop_reason: "cancelled" });
    await worker.run("Go on.", { resume: "last" });
    const stopped = expect.stringContaining("was stopped");
    expect(service.requests[1].toolResults.map(({ text }) => text)).toEqual(["pong", stopped, stopped]);
  });
});

describe("compaction", () => {
  const todos = [{ content: "Check the pool", status: "in_progress" }];
  const bulky = tool("bulky", () => `FIRST ${"filler ".repeat(5000)} LAST`);

  test("near the limit, a summary, the to-do list and the task replace the history", async () => {
    const { agent, seat, service } = await rig(inTurn(calling(["TodoWrite", { todos }], ["bulky"]), "It was bulky."));
    const result = await agent({ seat: seat({ context_tokens: 8000 }), tools: [bulky] }).run("The exact task.");
    const [, summarising, after] = service.requests;
    expect(summarising.lastUserText).toMatch(/The exact task.*FIRST.*left out.*LAST/s);
    expect(summarising.bytes).toBeLessThan(8000 * 3);
    expect(after.messages).toEqual([
      { role: "user", text: expect.stringMatching(/It was bulky.*\[>\] Check the pool.*The exact task/s) },
    ]);
    expect(result).toMatchObject({ text: "Done.", usage: { input_tokens: 60 } });
  });

  test("it also answers a service that finds the prompt too long", async () => {
    const { agent, service } = await rig(
      inTurn(calling(["bulky"]), { status: 400, message: "maximum context length exceeded" }, "Summary."),
    );
    expect((await agent({ tools: [bulky] }).run("Go.")).text).toBe("Done.");
    expect(service.requests[3].raw).not.toContain("filler");
  });

  test.each([
    ["PreCompact", 2],
    ["PostCompact", 3],
  ])("%s can keep the history whole", async (hook, requests) => {
    const { agent, seat, service } = await rig(inTurn(calling(["bulky"])));
    await agent({
      seat: seat({ context_tokens: 8000 }),
      tools: [bulky],
      hooks: { [hook]: () => ({ block: "Keep it" }) },
    }).run("Go.");
    expect(service.requests).toHaveLength(requests);
    expect(service.requests.at(-1).toolResults).toHaveLength(1);
  });
});

describe("sub-agents", () => {
  test("one starts afresh with the tools it was given, and only its report goes back", async () => {
    const { agent, service } = await rig(
      inTurn(calling(["Agent", { prompt: "Dig.", subagent_type: "digger" }]), calling(["ping"]), "Gold."),
    );
    const subagents = { digger: { description: "Digs", instructions: "Dig deep.", tools: ["ping", "Write", "Agent"] } };
    const running = agent({ tools: [ping], subagents }).run("The parent's task.");
    const events = await eventsOf(running);
    expect(service.requests[1]).toMatchObject({
      tools: ["ping"],
      messages: [{ text: "Dig." }],
      system: expect.stringContaining("Dig deep."),
    });
    expect(service.requests[3].toolResults).toMatchObject([{ text: "Gold." }]);
    expect(events.flatMap((event) => event.text ?? []).join("")).toBe("Done.");
    expect((await running).usage.input_tokens).toBe(80);
  });

  test("its failure is the parent's to deal with, but its turns count against the limit", async () => {
    const delegate = calling(["Agent", { prompt: "Dig." }]);
    const { agent, service } = await rig(inTurn(delegate, { status: 400, message: "No" }, delegate, calling(["ping"])));
    expect((await agent({ tools: [ping], maxTurns: 4 }).run("Go.")).stop_reason).toBe("max_turns");
    expect(service.requests[2].toolResults[0].text).toContain("The sub-agent failed");
    expect(service.requests).toHaveLength(4);
  });
});

test("AskUser is there only when someone can answer", async () => {
  const { use } = await rig();
  const calls = [["AskUser", { question: "Which?", options: ["red", "blue"] }]];
  expect(await use(calls, { askUser: ({ options }) => options[1] })).toEqual(["blue"]);
  expect(await use(calls)).toEqual([expect.stringContaining("not available")]);
});
