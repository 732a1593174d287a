import { expect, test } from "vitest";
import { createRepository, PAY, SUM } from "../repository.js";

test("a review prints in each format, with a fingerprint that outlasts moved lines and other words", async () => {
  const box = createRepository();
  box.table({ ann: { findings: [SUM] }, bob: { findings: [] } });
  const readResult = ({ stdout }) => JSON.parse(stdout).runs[0].results[0];
  const first = await box.run(["review", "--format", "sarif", "--fail-on", "high"]);
  expect(first.exitCode).toBe(5);

  box.write("src/pay.js", `// Payments.\n${PAY}`);
  box.write("##[error]x.lock", "left out\n");
  box.script("ann", { findings: [{ ...SUM, title: "The sum is wrong.", quote: "const total = order.items" }] });
  const started = await box.run(["review", "--detach"], { env: { GITHUB_ACTIONS: "true" } });
  expect(started.stderr).toContain("##\u2060[error]x.lock");
  const second = readResult(await box.run(["wait", started.stdout, "--format", "sarif"]));
  expect(second.locations[0].physicalLocation.region.startLine).toBe(3);
  expect(second.partialFingerprints).toEqual(readResult(first).partialFingerprints);
  expect((await box.run(["show", "last", "--format", "markdown"])).stdout).toContain("`src/pay.js:3` · The sum");
  expect((await box.run(["resume", "last", "--format", "github"])).stdout).toContain("::error file=src/pay.js,line=3,");
  expect((await box.run(["show", "last", "--post"])).stderr).toContain("was not made with --pr");
});

test("what cannot be printed or posted is refused before any call", async () => {
  const box = createRepository();
  box.table({ ann: {}, bob: {} });
  await box.run(["consult", "Why?", "--rounds", "1"]);
  for (const [command, message] of [
    ["review --format sarif --json", "cannot be used with option '--json'"],
    ["review --post", "--post needs a pull request"],
    ["review --pr 7 --post --detach", "superbrain wait ID --post"],
    ["review --pr 7", "needs gh"],
    ["review --pr seven", '"seven" is not a pull request'],
    ["show last --format sarif", "is not a review"],
    ["wait last --format github", "is not a review"],
  ]) {
    expect(await box.run(command.split(" "))).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  }
  expect(box.calls("ann")).toHaveLength(1);
});
