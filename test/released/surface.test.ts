import { test } from "vitest";
import { connect } from "../mcp/client.js";
import { sandbox } from "../support/sandbox.js";
import { matchSnapshot } from "./snapshot.js";

/** The commands that a help text lists. */
function listCommands(help: string): string[] {
  const [listing] = help.split("\nExamples:");
  const sections = listing.split("\n\n").filter((section) => !/^(Usage|Arguments):/.test(section));
  const names = [...sections.join("\n").matchAll(/^ {2}([a-z][a-z-]*) {2}/gm)].map(([, name]) => name);
  return names.filter((name) => name !== "help");
}

test("the help of every command", async () => {
  const box = sandbox();
  async function pinHelp(words: string[]) {
    const { stdout } = await box.run([...words, "--help"]);
    await matchSnapshot(`help/${words.join("-") || "superbrain"}`, stdout, box);
    for (const name of listCommands(stdout)) await pinHelp([...words, name]);
  }
  await pinHelp([]);
});

test("the MCP tools and their input schemas", async () => {
  const box = sandbox();
  const describeTools = (tools) =>
    JSON.stringify(tools, (key, value) => (key === "outputSchema" ? undefined : value), 2);
  const { tools } = await connect(box);
  await matchSnapshot("mcp/tools", describeTools(tools), box);

  const { tools: withThreads } = await connect(box, ["--threads"]);
  await matchSnapshot("mcp/tools-with-threads", describeTools(withThreads), box);
});

test("the library's exports", async () => {
  const library = await import(new URL("../../dist/index.js", import.meta.url).href);
  const lines = Object.entries(library).map(([name, value]) => `${name}: ${typeof value}`);
  await matchSnapshot("library-exports", lines.sort().join("\n"), sandbox());
});
