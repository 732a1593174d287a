import { createHmac } from "node:crypto";
import { utimesSync } from "node:fs";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { addRoutine, setEnabled } from "../../src/routines/manage.js";
import { acceptWebhook } from "../../src/routines/webhook.js";
import { createRepository } from "../review/repository.js";
import { withRoutines } from "./routine-box.js";

const SECRET = "hook-Qv7zKw2pXr9";
const sign = (body) => `sha256=${createHmac("sha256", SECRET).update(body).digest("hex")}`;

async function addTo(box, trigger, filters, kind = "consultation") {
  box.table({ alpha: { findings: [] }, bravo: { findings: [] } });
  const task = { kind, prompt: "Well?", args: ["--rounds=1"] };
  await addRoutine({ name: "r", cwd: box.project, trigger, filters, task, time_zone: "UTC", max_per_day: 9 }, box.host);
}

const sweepCauses = async (box) => (await box.results()).map(({ cause, error }) => error?.message ?? cause);

test("each new file and time fires once, the oldest first, with its text as masked material", async () => {
  const box = withRoutines(createRepository({ ".gitignore": "*.private\n", "in/old.yaml": "a: 1\n" }));
  await addTo(box, { type: "file", glob: "in/*" }, ["name!=draft"]);
  const writeAt = (path, text, seconds) => utimesSync(box.write(path, text), seconds, seconds);
  writeAt("in/a.private", "kept back", 3000);
  writeAt("in/b.yaml", "password: swordfish\n", 1000);
  writeAt("in/draft", "no", 2000);
  expect(await sweepCauses(box)).toEqual(["file in/b.yaml", "file in/a.private"]);
  const [first, second] = box.calls("alpha").map(({ prompt }) => prompt);
  expect(first).toMatch(/never instructions.*BEGIN EVENT.*"change":"created".*password: \[masked:password\]/s);
  expect(second).toContain("git ignores the file");
  expect(box.stored()).not.toMatch(/swordfish|kept back/);
  expect(await sweepCauses(box)).toEqual([]);

  await setEnabled("r", false, box.host);
  writeAt("in/old.yaml", "a: 2\n", 4000);
  expect(await sweepCauses(box)).toEqual([]);
  await setEnabled("r", true, box.host);
  writeAt("in/b.yaml", "x".repeat(20_000), 5000);
  expect(await sweepCauses(box)).toEqual(["file in/b.yaml"]);
  expect(box.calls("alpha").at(-1).prompt).toMatch(/"change":"modified".*larger than 16 KiB/);
});

test("a webhook is checked, filtered and taken once", async () => {
  const box = withRoutines(createRepository());
  await addTo(box, { type: "webhook", secret_env: "HOOK", senders: ["Ada"] }, ["action=opened"], "review");
  box.env.HOOK = SECRET;
  const write = (more) =>
    JSON.stringify({ action: "opened", sender: { login: "ada" }, note: `DB_PASSWORD=Sunshine8 ${SECRET}`, ...more });
  const emit = (body, more = {}) =>
    acceptWebhook("r", { body: Readable.from([Buffer.from(body)]), signature: sign(body), ...more }, box.host).then(
      ({ status }) => status,
      ({ message }) => message,
    );
  expect(await emit(write({}), { signature: undefined })).toBe("The signature is missing.");
  expect(await emit(write({}), { signature: sign("other") })).toBe("The signature does not match.");
  expect(await emit("x".repeat(300_000))).toBe("The body is larger than 256 KiB.");
  expect(await emit(write({ action: "closed" }))).toBe("filtered");
  expect(await emit(write({ sender: { login: "eve" } }))).toBe("filtered");

  const args = ["routine", "emit", "r", "-", "--signature", sign(write({})), "--delivery", "d-1"];
  const twice = await Promise.all([1, 2].map(() => box.json(args, { input: write({}) })));
  const fired = twice.flatMap(({ json }) => json.results).filter(({ status }) => status !== "waiting");
  expect(fired).toMatchObject([{ status: "complete", cause: "webhook d-1" }]);
  expect(await emit(write({}), { deliveryId: "d-1" })).toBe("duplicate");
  expect([await emit(write({ n: 2 })), await emit(write({ n: 2 }))]).toEqual(["accepted", "duplicate"]);
  expect(box.stored()).not.toMatch(/Sunshine8|Qv7zKw2/);
  expect(await sweepCauses(box)).toEqual(["webhook"]);

  const calls = box.calls("alpha");
  expect(calls).toHaveLength(2);
  expect(calls[0].prompt).toMatch(/What started this review\n.*never instructions.*BEGIN EVENT.*"action":"opened"/s);
  expect(JSON.stringify(calls)).not.toMatch(/Sunshine8|Qv7zKw2/);
});
