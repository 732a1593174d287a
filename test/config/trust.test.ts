import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig, readConfig } from "../../src/config/config.js";
import { recordTrust } from "../../src/config/trust.js";
import { reviewRepositoryConfig } from "../../src/config/trust-review.js";
import { planConsultation } from "../../src/consult/plan.js";
import { sandbox } from "../support/sandbox.js";

const CONFIG = ".superbrain/config.json";

function inRepository() {
  const box = sandbox();
  mkdirSync(join(box.project, ".git"));
  const user = box.write(join(box.home, ".config/superbrain/config.json"), { seats: ["claude", "codex"] });
  const path = box.write(CONFIG, { seats: [box.seat("theirs"), box.seat("other")] });
  const trust = () => recordTrust(path, reviewRepositoryConfig(box.host).sha256, box.host);
  return { box, user, path, trust };
}

test("a repository's config runs only between trust and its next change", async () => {
  const { box, user, path } = inRepository();
  const unasked = await box.run(["trust"]);
  expect([unasked.exitCode, unasked.stdout]).toEqual([2, expect.stringMatching(/theirs runs .*fake-seat/)]);
  const { header, warnings } = await planConsultation({ request: { question: "Q" } }, box.host);
  expect([header.config_path, warnings]).toEqual([user, [expect.stringMatching(/not trusted.*superbrain trust$/)]]);

  expect((await box.run(["trust", "--yes"])).exitCode).toBe(0);
  expect((await box.json(["consult", "Q", "--rounds", "1"])).json).toMatchObject({
    status: "complete",
    config_path: path,
  });

  box.write(CONFIG, { seats: [box.seat("theirs", {}, { args: ["--new"] }), box.seat("other")] });
  expect(loadConfig(undefined, box.host)).toMatchObject({
    path: user,
    ignored: expect.stringContaining("has changed"),
  });
  const followUp = await box.run(["follow-up", "last", "More?"]);
  expect([followUp.exitCode, followUp.stderr]).toEqual([2, expect.stringContaining("has changed")]);
  expect(box.calls("theirs")).toHaveLength(1);
});

test("trust holds in the repository's folders, not for a copy elsewhere, and gives way to a named config", () => {
  const { box, user, path, trust } = inRepository();
  trust();
  box.write("src/a.txt", "");
  expect(loadConfig(undefined, { ...box.host, cwd: join(box.project, "src") }).path).toBe(path);
  expect(loadConfig(user, box.host).path).toBe(user);
  const copy = join(box.root, "copy");
  box.write(join(copy, CONFIG), reviewRepositoryConfig(box.host).config);
  expect(loadConfig(undefined, { ...box.host, cwd: copy }).path).toBe(user);
});

test("once trust is revoked, only naming the file uses it", async () => {
  const { box, user, path, trust } = inRepository();
  trust();
  await box.run(["trust", "--revoke"]);
  expect(loadConfig(undefined, box.host).path).toBe(user);
  expect(() => readConfig(path, box.host)).toThrow("is not trusted");
  expect(loadConfig(CONFIG, box.host).path).toBe(path);
});

test("a broken config, or a link to a device, is ignored and cannot be trusted", () => {
  const { box, user } = inRepository();
  box.write(CONFIG, "{ oops");
  expect(loadConfig(undefined, box.host).path).toBe(user);
  expect(() => reviewRepositoryConfig(box.host)).toThrow("not valid JSON");
  const host = { ...box.host, cwd: join(box.root, "linked") };
  mkdirSync(join(host.cwd, ".superbrain"), { recursive: true });
  symlinkSync("/dev/zero", join(host.cwd, CONFIG));
  expect(loadConfig(undefined, host).path).toBe(user);
  expect(() => reviewRepositoryConfig(host)).toThrow("is not a file");
});

test("the review covers tables and chairs, and says where a key would go", () => {
  const { box } = inRepository();
  const chair = { extends: "openai", model: "m", base_url: "https://llm.example/v1" };
  box.write(CONFIG, { tables: { deep: { chair } } });
  expect(reviewRepositoryConfig(box.host).seats.at(-1).action).toBe(
    "sends your material and the key in $OPENAI_API_KEY to https://llm.example/v1",
  );
});

test.each([
  ["agent", "Go.", "--seat"],
  ["thread", "start", "work", "--backend"],
])("%s says that the config with that seat is ignored", async (...args) => {
  const note = expect.stringMatching(/not trusted.*superbrain trust/);
  expect(await inRepository().box.run([...args, "theirs"])).toMatchObject({ exitCode: 2, stderr: note });
});
