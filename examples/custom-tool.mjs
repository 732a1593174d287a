// Gives an agent a tool of your own. It runs in this process, whichever seat calls it.
//   node examples/custom-tool.mjs codex
import { createAgent, defineTool } from "superbrain";
import * as z from "zod";

const stock = new Map([["lamp", 12]]);

const countStock = defineTool({
  name: "count_stock",
  description: "How many of a product are in the warehouse.",
  input: z.object({ product: z.string().describe("In the singular, such as chair") }),
  readOnly: true,
  run: ({ product }) => ({ count: stock.get(product) ?? 0 }),
});

const running = createAgent({ seat: process.argv[2], tools: [countStock] }).run("Can we ship ten lamps?");
for await (const event of running) {
  if (event.type === "tool_result") console.log(`The tool said: ${event.output}`);
}

const { text, error } = await running;
if (error) throw new Error(error.message);
console.log(text);
