import { join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_SEATS } from "./consult.js";
import { sandbox } from "./harness.js";

/** Two such files need two parts of the default size. */
const fill = (name) =>
  Array.from({ length: 1500 }, (_, n) => `export const ${name}${n} = "库存数量不能为负数，请检查 ${n}";\n`).join("");

test("claude, codex and kimi review a change in two parts, and examine what was found", async () => {
  const box = await sandbox(({ raw, lastUserText }) => {
    const ids = [...raw.matchAll(/\\n(F\d+): /g)].map(([, id]) => id);
    if (ids.length > 0)
      return JSON.stringify({ verdicts: ids.map((id) => ({ id, verdict: "confirm", reason: "Traced." })) });
    const [, path, name] = /BEGIN DIFF (\w+\/(\w+)\.js)/.exec(raw) ?? [];
    expect(path, lastUserText.slice(0, 200)).toBeDefined();
    const finding = {
      path,
      line: 1,
      quote: `export const ${name}700 =`,
      severity: "high",
      title: `The ${name} constant is wrong.`,
    };
    return `One problem.\n\`\`\`json\n${JSON.stringify({ findings: [finding] })}\n\`\`\``;
  });
  const git = (...args) => box.run("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args]);
  await git("init", "-b", "main");
  await git("commit", "--allow-empty", "-m", "Start");
  await git("checkout", "-b", "stock");
  box.write(join(box.project, "api/orders.js"), fill("orders"));
  box.write(join(box.project, "web/cart.js"), fill("cart"));

  const { stdout, exitCode } = await box.superbrain([
    "review",
    ...DEFAULT_SEATS.flatMap((seat) => ["--seat", seat]),
    "--fail-on",
    "high",
    "--json",
  ]);

  const audit = JSON.parse(stdout);
  expect(audit.seats.flatMap(({ rounds }) => rounds.flatMap(({ error }) => error ?? []))).toEqual([]);
  expect([audit.status, audit.review.parts.length, exitCode]).toEqual(["complete", 2, 5]);
  expect(audit.findings).toMatchObject(
    ["api/orders.js", "web/cart.js"].map((path) => ({
      path,
      line: 701,
      status: "confirmed",
      found_by: [...DEFAULT_SEATS],
    })),
  );
  for (const seat of DEFAULT_SEATS) expect(box.requestsFrom(seat)).toHaveLength(4);
});
