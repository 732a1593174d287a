import { expect } from "vitest";

/** Calls a server as a client of Super Agents does: by the JSON in a result's text. */
export function superAgentsClient(client) {
  async function reply(tool: string, input = {}) {
    const name = tool.startsWith("codex_") ? tool : `super_agents_${tool}`;
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { isError: isError ?? false, value: JSON.parse(content[0].text) };
  }
  async function call(tool: string, input = {}) {
    const { isError, value } = await reply(tool, input);
    if (isError) throw new Error(value.error);
    return value;
  }
  /** Resolves with the whole progress of a turn once it has this status. */
  async function until(status: string, { name, threadId, turnId }) {
    const progress = () => call("progress", { name, threadId, turnId, full: true });
    await expect.poll(async () => (await progress()).status).toBe(status);
    return progress();
  }
  return { call, until };
}

export function answerIn(progress): string {
  return progress.turn.items.findLast(({ type }) => type === "agentMessage").text;
}
