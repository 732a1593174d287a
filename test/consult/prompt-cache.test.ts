import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { consult, review } from "../../dist/index.js";
import { rig } from "../agent/rig.js";
import { drawPng, listSentImages, toDataUrl } from "../support/images.js";
import { LAST_LINE, listMarkedTexts, readPrefix, replyToEither, writeMaterial } from "../support/prompt-cache.js";

async function openTable() {
  const { box, service, seat } = await rig(replyToEither);
  box.config([
    seat({ id: "ann", label: "Ann", api: "anthropic", model: "ann", instructions: "Think of security first." }),
    seat({ id: "bob", label: "Bob", api: "openai", model: "gpt-5", effort: "low" }),
    seat({ id: "cat", label: "Cat", api: "openai", model: "cat" }),
  ]);
  box.write("stock.js", writeMaterial(100));
  const sentTo = (name) => service.requests.filter(({ model }) => model === name);
  return { box, service, sentTo, options: { cwd: box.project, env: box.env } };
}

function expectCacheable(sentTo): void {
  for (const name of ["ann", "gpt-5", "cat"]) {
    const [first, second] = sentTo(name).slice(-2);
    expect(second.raw.split(LAST_LINE)).toHaveLength(2);
    expect(second.raw).not.toBe(first.raw);
    expect(readPrefix(second, LAST_LINE)).toBe(readPrefix(first, LAST_LINE));
  }
  const [marked, markedAgain] = sentTo("ann").map(listMarkedTexts).slice(-2);
  expect([marked, markedAgain]).toEqual([[expect.stringContaining(LAST_LINE)], marked]);
  const [key, keyAgain] = sentTo("gpt-5").map(({ body }) => body.prompt_cache_key);
  expect([key, keyAgain]).toEqual([expect.stringMatching(/^\w{32}$/), key]);
  expect(sentTo("gpt-5")[0].body.reasoning_effort).toBe("low");
  // Some compatible services refuse these fields.
  for (const { raw } of sentTo("cat")) expect(raw).not.toMatch(/prompt_cache_key|cache_control/);
}

test("both rounds of a consultation send one prefix, marked for Anthropic and keyed for OpenAI", async () => {
  const { box, sentTo, options } = await openTable();
  box.write("shot.png", drawPng(3));

  const audit = await consult({ question: "Right?", files: ["stock.js", "shot.png"] }, { ...options, blind: true });

  expectCacheable(sentTo);
  const started = box.journal(audit.id).filter(({ type, seat }) => type === "call_started" && seat === "ann");
  const joined = sentTo("ann").map(({ body }) => body.messages[0].content.map(({ text }) => text).join(""));
  expect(joined).toEqual(started.map(({ prompt }) => prompt));
});

test("so do both rounds of a review", async () => {
  const { box, sentTo, options } = await openTable();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], {
      cwd: box.project,
      env: box.env,
    });
  git("init", "-q", "-b", "main");
  git("commit", "-q", "--allow-empty", "-m", "Start");

  await review(options);

  expectCacheable(sentTo);
});

test("the image and the key also travel over OpenAI's Responses protocol", async () => {
  const { box, service, options } = await openTable();
  box.write("shot.png", drawPng(3));
  service.respond = ({ protocol, model }) =>
    protocol === "chat" && model === "gpt-5" ? { status: 400, message: "Use v1/responses instead." } : "Fine.";

  await consult({ question: "Right?", files: ["stock.js", "shot.png"] }, options);

  const [first, second] = service.requests.filter(({ protocol }) => protocol === "responses");
  expect([first, second].flatMap(listSentImages)).toEqual(Array(2).fill(toDataUrl("png", drawPng(3))));
  expect(readPrefix(second, LAST_LINE)).toBe(readPrefix(first, LAST_LINE));
  expect([first.body.prompt_cache_key.length, second.body.prompt_cache_key]).toEqual([32, first.body.prompt_cache_key]);
});

test("a single round pays for no cache", async () => {
  const { service, options } = await openTable();

  await consult({ question: "Right?", files: ["stock.js"] }, { ...options, rounds: 1 });

  expect(service.requests.map(({ raw }) => /prompt_cache_key|cache_control/.test(raw))).toEqual([false, false, false]);
});

test("the record and the digest show the cached tokens that services report", async () => {
  const { box, service, sentTo, options } = await openTable();
  service.respond = ({ model }) => ({
    text: "Fine.",
    usage: { input: 1000, output: 10, cached: (sentTo(model).length - 1) * 900 },
  });

  const audit = await consult({ question: "Right?", files: ["stock.js"] }, options);

  expect(audit.usage).toEqual({ input_tokens: 6000, output_tokens: 60, cached_input_tokens: 2700 });
  expect((await box.run(["show", audit.id])).stdout).toContain("6,000 tokens in (2,700 cached) and 60 out");
});
