import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { connect } from "./client.js";

const COMMAND = /superbrain (consult|history|wait|cancel|resume|show)\b/;

test("results and errors name tools, in calls that work as they are written", async () => {
  const box = sandbox();
  const gate = join(box.root, "gate");
  box.table({ ann: { gate }, bob: { gate } });
  const { call } = await connect(box);
  const expectTool = ({ text }, tool) => {
    expect(text).toContain(`superbrain_${tool}`);
    expect(text).not.toMatch(COMMAND);
  };
  const follow = (result, tool) => {
    expectTool(result, tool);
    return call(tool, JSON.parse(new RegExp(`superbrain_${tool} (\\{.*?\\})`).exec(result.text)[1]));
  };

  expectTool(await call("wait", { id: "last" }), "consult");
  const started = await call("consult", { question: "Which store?", rounds: 1, wait_s: 0 });
  expectTool(started, "wait");
  expectTool(await call("show", { id: "nonesuch" }), "history");
  const cancelled = await follow(await call("follow_up", { id: "last", question: "And?" }), "cancel");
  expect(cancelled.data.status).toBe("failed");

  // What a seat says is never reworded.
  box.script("ann", { text: `I would run superbrain show ${started.data.id} --full` });
  box.write(gate, "");
  const { data, text } = await follow(cancelled, "resume");
  expect(data.status).toBe("complete");
  expect(text).toContain(`> I would run superbrain show ${data.id} --full`);
  expect(text).toContain(`Everything: superbrain_show {"id":"${data.id}","full":true}`);
});
