import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { createMasker } from "../../src/privacy/secrets.js";
import { ProgressMasker } from "../../src/runs/journal-masking.js";
import { createRepository } from "../review/repository.js";
import { startModelService } from "../support/model-service/service.js";
import { sandbox } from "../support/sandbox.js";

const DJANGO_KEY = "django-insecure-7x!k(2v$q#m9=w^r&4z@t)h8+c_e5*b%n1-yj6u0fp3sdg!la";
const PAIR = ["env:\n  - name: DB_PASSWORD\n", '    value: "Qv7', 'zKw2pXr9"\n', "That is all.\n"];

test("a Django key that git repeats in a hunk's header is neither sent nor stored", async () => {
  const settings = (hosts) =>
    `SECRET_KEY = '${DJANGO_KEY}'\n${"\n# A comment.\n".repeat(60)}ALLOWED_HOSTS = ${hosts}\n`;
  const box = createRepository({ "settings.py": settings("[]") });
  box.write("settings.py", settings("['*']"));
  box.table({ alpha: { findings: [] }, bravo: { findings: [] } });
  const patch = `${box.git("diff")}\n`;
  expect(patch).toMatch(/^@@ .*@@ SECRET_KEY = 'django-insecure-7x!k/m);

  const results = await Promise.all([
    box.run(["consult", "Safe?", "--diff", "HEAD", "--rounds", "1"]),
    box.run(["consult", "Safe?", "-f", "-", "--rounds", "1"], { input: patch }),
    box.run(["review"]),
    box.run(["review", "-"], { input: patch }),
  ]);
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0]);
  const prompts = box.calls("alpha").map(({ prompt }) => prompt);
  expect(prompts.filter((prompt) => prompt.includes("['*']"))).toHaveLength(4);
  expect(prompts.join() + box.stored()).not.toContain("7x!k");
});

test("a name and a value that a seat streams in pieces are nowhere in the state folder", async () => {
  const service = await startModelService(() => ({ text: PAIR, holdEnd: sleep(400) }));
  onTestFinished(() => service.close());
  const box = sandbox();
  const delta = (text) => ({
    type: "stream_event",
    event: { type: "content_block_delta", index: 0, delta: { type: "text_delta", text } },
  });
  const lines = [...PAIR.map(delta), { type: "result", subtype: "success", is_error: false, result: PAIR.join("") }];
  box.config([
    { kind: "api", id: "local", label: "Local", api: "openai", model: "m", base_url: `${service.url}/v1` },
    box.seat("alpha", { format: "claude-json", stdout: lines.map((line) => `${JSON.stringify(line)}\n`).join("") }),
  ]);
  const { json } = await box.json(["consult", "What does the pod need?", "--rounds", "1"]);
  expect(json.status).toBe("complete");
  const streamed = box.journal().filter(({ type, event }) => type === "call_progress" && event.type === "text");
  expect(streamed.map(({ event }) => event.text).join("")).toContain('value: "[masked:password]"');
  expect(box.stored()).not.toMatch(/Qv7|zKw2pXr9/);
});

test.each([
  ["a value below its name", PAIR.join(""), /Qv7|zKw2/],
  ["a value that a formatter moved", 'password =\n  "Qv7zKw2pXr9";\n', /Qv7|zKw2/],
  ["a Secret's data above its kind", "data:\n  url: Qv7zKw2\nkind: Secret\n", /Qv7|zKw2/],
  ["a YAML block", "secret: |\n  Qv7zKw2pXr9\n  second-line\n", /Qv7|second/],
])("%s is masked wherever the stream pauses", (_, text, secret) => {
  const mask = createMasker({});
  for (let cut = 1; cut < text.length; cut++) {
    let written = "";
    const progress = new ProgressMasker(mask, (event) => {
      written += event.text ?? "";
    });
    for (const piece of [text.slice(0, cut), text.slice(cut)]) {
      progress.accept({ type: "text", text: piece });
      // A notice releases the held lines, as the timer does.
      progress.accept({ type: "notice", message: "pause" });
    }
    progress.end();
    expect(written).toBe(mask(text).text);
    expect(written).not.toMatch(secret);
  }
});

test("a tool's argument is masked by its key alone", () => {
  const secret = "Qv7zKw2pXr9";
  const harmless = { user: "Qv7", token: "identifier", password_file: "/run/pw", api_key: "your-key-here" };
  const build = (password, key, cookie) => ({
    ...harmless,
    password,
    headers: { "X-Api-Key": [key], Cookie: `session=${cookie}` },
    env: [{ name: "DB_PASSWORD", value: password }],
  });
  const written = [];
  const progress = new ProgressMasker(createMasker({}), (event) => written.push(event));
  progress.accept({ type: "tool_call", id: "1", name: "log_in", input: build(secret, secret, secret.repeat(2)) });
  expect(written[0].input).toEqual(build("[masked:password]", "[masked:secret]", "[masked:token]"));
});
