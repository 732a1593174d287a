import { onTestFinished } from "vitest";
import { createAgent } from "../../dist/index.js";
import { startModelService } from "../support/model-service/service.js";
import { sandbox } from "../support/sandbox.js";

export const PROTOCOLS = ["anthropic", "openai"];
/** It looks like no vendor's key, so only knowing it can mask it. */
export const KEY = "plain7words9only4key";

/** A reply that calls tools, each given as [name, input]. */
export const calling = (...calls) => ({ toolCalls: calls.map(([name, input = {}]) => ({ name, input })) });

/** Gives these replies in turn, and then "Done." for ever. */
export function inTurn(...replies) {
  return () => replies.shift() ?? "Done.";
}

/** Holds its reply for as long as the client waits. */
export const never = (request) => request.clientGone.then(() => "");

export async function eventsOf(running) {
  const events = [];
  for await (const event of running) events.push(event);
  return events;
}

/** A sandbox with a model service, and seats and agents that use it. */
export async function rig(respond = inTurn(), api = "openai") {
  const box = sandbox();
  const service = await startModelService(respond);
  onTestFinished(() => service.close());
  box.env.TEST_ACCESS = KEY;
  const seat = (fields = {}) => ({
    kind: "api",
    id: "local",
    label: "Local",
    api,
    model: "test-model",
    base_url: `${service.url}/v1`,
    api_key_env: "TEST_ACCESS",
    ...fields,
  });
  const agent = (options = {}) => createAgent({ seat: seat(), cwd: box.project, env: box.env, ...options });
  return {
    box,
    service,
    seat,
    agent,
    /** Has the model make these calls in one reply, and resolves with what it was told of each. */
    async use(calls, options = {}) {
      service.respond = inTurn(calling(...calls));
      const result = await agent(options).run("Go.");
      if (!result.ok) throw new Error(result.error.message);
      return service.requests.at(-1).toolResults.map(({ text }) => text);
    },
  };
}
