import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listRuns } from "../../src/history/list-runs.js";
import { consult } from "../../src/index.js";
import { sandbox } from "../support/sandbox.js";

test("listings name the repository, and --here keeps to this one from any of its folders", async () => {
  const box = sandbox();
  box.table({ alpha: {}, beta: {} });
  const [shop, shopfront] = ["shop", "shopfront"].map((name) => join(box.root, name));
  for (const cwd of [shop, shopfront]) {
    mkdirSync(join(cwd, ".git"), { recursive: true });
    await consult("Q", { rounds: 1, cwd, env: box.env });
  }
  expect((await box.run(["history"])).stdout).toMatch(/Repository.*\n.* shopfront +Q\n.* shop +Q/);
  mkdirSync(join(shop, "src"));
  const { json } = await box.json(["history", "--here"], { cwd: join(shop, "src") });
  expect(json.runs.map(({ repository }) => repository)).toEqual([shop]);
  expect((await listRuns({ here: true }, box.host)).runs).toEqual([]);
});
