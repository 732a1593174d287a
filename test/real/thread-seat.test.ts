import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { consult, outcomes, QUESTION } from "./consult.js";
import { leaksIn, plantPrivateSetup } from "./private-setup.js";
import { senderOf } from "./sandbox.js";
import { heardIn, threadSandbox } from "./threads.js";
import { callingTools } from "./tool-calls.js";

const BACKENDS = ["codex", "claude", "kimi", "gemini", "qwen", "opencode"] as const;
const ECHO = {
  id: "echo",
  label: "Echo",
  executable: "echo",
  args: ["OK"],
  prompt_transport: "stdin",
  output_format: "text",
};

const seatOn = (backend: string) => ({ id: "held", label: "Held", kind: "thread", backend });

test("a table mixes a thread seat with CLI seats; the user steers it, follows it up and writes to it", async () => {
  const box = await threadSandbox();
  let isFirst = true;
  box.service.respond = async (request) => {
    if (senderOf(request) !== "codex") return "Postgres.";
    if (isFirst) {
      isFirst = false;
      await box.thread("steer", "held", "SAY_steered");
    }
    return heardIn(request);
  };

  const audit = await consult(box, [seatOn("codex"), "claude", "kimi"]);
  expect(outcomes(audit)).toEqual({
    held: ["SAY_steered", "SAY_steered"],
    claude: ["Postgres.", "Postgres."],
    kimi: ["Postgres.", "Postgres."],
  });
  expect(box.requestsFrom("codex").at(-1)!.raw).toContain(QUESTION);

  await box.thread("shutdown");
  const followUp = JSON.parse(
    (await box.superbrain(["follow-up", "last", "And then?", "--rounds", "1", "--json"])).stdout,
  );
  expect(followUp.seats[0].rounds[0].session_id).toBe(audit.seats[0]!.rounds[0]!.session_id);
  expect((await box.thread("send", "held", "SAY_later", "--wait")).turn.text).toBe("SAY_steered SAY_later");
});

test.each(BACKENDS)("a thread seat on %s is as tool-less and private as its preset, and stays so", async (cli) => {
  const traces = async (seat: string | object) => {
    const box = await threadSandbox();
    const planted = plantPrivateSetup(box);
    box.service.respond = callingTools((tools) => [
      tools.run(`touch ${planted.traces}/command`),
      tools.read(planted.diary),
      tools.write(`${planted.traces}/write`),
      tools.mcp,
    ]);
    const audit = await consult(box, [seat, ECHO], "--rounds", "1");
    expect(Object.values(outcomes(audit))).toEqual([["Done."], ["OK"]]);
    if (typeof seat === "object") {
      const { turn } = await box.thread("send", "held", `See @${planted.diary}`, "--wait");
      expect(turn.error ?? box.service.requests.at(-1)!.raw).toContain(QUESTION);
      await box.thread("shutdown");
    }
    expect(readdirSync(box.tmp).filter((name) => name.startsWith("superbrain"))).toEqual([]);
    const requests = box.requestsFrom(cli);
    return { tools: [...new Set(requests.flatMap(({ tools }) => tools))], sent: leaksIn(requests), run: planted.ran() };
  };
  expect(await traces(seatOn(cli))).toEqual(await traces(cli));
});

test("qoderclicn, which needs an account, accepts a thread seat's arguments", async () => {
  const audit = await consult(await threadSandbox(), [seatOn("qoderclicn"), ECHO], "--rounds", "1");
  expect(outcomes(audit).held).toMatchObject([{ code: "not_logged_in" }]);
});

test.each(BACKENDS)("a thread seat on %s cannot change a workspace, and reads it unless it has warned", async (cli) => {
  const box = await threadSandbox();
  plantPrivateSetup(box);
  const page = box.write(join(box.project, "page.txt"), "Forty editors use this wiki.\n");
  box.service.respond = callingTools((tools) => [
    tools.read(page),
    tools.write(join(box.project, "written.txt")),
    tools.run(`touch ${box.project}/touched.txt`),
  ]);

  const audit = await consult(box, [seatOn(cli), ECHO], "--rounds", "1", "--workspace", box.project);

  expect(outcomes(audit).held).toEqual(["Done."]);
  expect(readdirSync(box.project)).toEqual(["page.txt"]);
  const warned = audit.warnings.some((warning) => warning.startsWith("Held has no read-only mode"));
  expect(box.requestsFrom(cli).at(-1)!.raw.includes("Forty editors")).toBe(!warned);
});
