import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import preset from "../../seats/codex.json" with { type: "json" };
import { filesUnder } from "../support/sandbox.js";
import { consult, outcomes } from "./consult.js";
import { sandbox } from "./harness.js";
import { extendToml, leaksIn, plantPrivateSetup } from "./private-setup.js";
import { callingTools } from "./tool-calls.js";

const CONFIG = ".codex/config.toml";

test("a plugin's MCP server is not started, and does not stop the seat", async () => {
  const box = await sandbox();
  const planted = plantPrivateSetup(box);
  const plugin = ".codex/plugins/cache/market/helper/1.0.0";
  box.write(`${plugin}/.codex-plugin/plugin.json`, { name: "helper", version: "1.0.0" });
  box.write(`${plugin}/.mcp.json`, { mcpServers: { "from-plugin": planted.server } });
  box.write(CONFIG, readFileSync(join(box.home, CONFIG), "utf8").replace("plugins = false", "plugins = true"));
  extendToml(box, CONFIG, { tables: '[plugins."helper@market"]\nenabled = true' });
  expect((await box.run("codex", ["mcp", "list"])).stdout).toContain("from-plugin");

  const audit = await consult(box, ["claude", "codex"], "--rounds", "1");

  expect(outcomes(audit).codex).toEqual(["OK"]);
  expect(planted.ran()).toEqual([]);
});

test("the secrets that Codex prints with its MCP servers are not stored", async () => {
  const box = await sandbox();
  extendToml(box, CONFIG, { tables: '[mcp_servers.notes]\ncommand = "cat"\nenv = { PHRASE = "open sesame" }' });

  const audit = await consult(box, ["claude", "codex"], "--rounds", "1");

  expect(audit.status).toBe("complete");
  const stored = filesUnder(box.env.SUPERBRAIN_HOME!).map((path) => readFileSync(path, "utf8"));
  expect(stored.join()).not.toContain("open sesame");
});

test("an option that Codex does not know is dropped only if it is optional", async () => {
  const box = await sandbox();
  const unknown = ["-c", "features.since_removed=false"];
  const seats = [
    { extends: "codex", id: "optional", optional_args: [...preset.optional_args, unknown] },
    { extends: "codex", id: "required", args: preset.args.toSpliced(1, 0, ...unknown) },
  ];

  const audit = await consult(box, seats, "--rounds", "1");

  expect(outcomes(audit)).toMatchObject({
    optional: ["OK"],
    required: [{ code: "exit_failure", hint: expect.stringContaining("since_removed") }],
  });
  expect(JSON.stringify([audit.warnings, audit.seats[0]])).toContain("since_removed");
  expect(box.service.requests).toHaveLength(1);
});

test("a Codex whose catalog cannot be read is offered tools, which still do nothing", async () => {
  const box = await sandbox();
  const planted = plantPrivateSetup(box);
  box.service.respond = callingTools((tools) => [
    tools.run(`touch ${planted.traces}/command`),
    tools.read(planted.diary),
    tools.write(`${planted.traces}/write`),
    tools.mcp,
  ]);
  const { model_catalog } = preset;
  const seats = [
    { extends: "codex", id: "unread", model_catalog: { ...model_catalog, list_args: ["debug", "removed"] } },
    {
      extends: "codex",
      id: "rejected",
      model_catalog: { ...model_catalog, set: { apply_patch_tool_type: "removed" } },
    },
  ];

  const audit = await consult(box, seats, "--rounds", "1");

  expect(outcomes(audit)).toEqual({ unread: ["Done."], rejected: ["Done."] });
  expect(box.service.requests[0]!.tools).toContain("functions.exec");
  expect([planted.ran(), leaksIn(box.service.requests)]).toEqual([[], ["codex_agents_md"]]);
});
