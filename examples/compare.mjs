// Gives several agents one task, and gets JSON back from each.
//   node examples/compare.mjs claude codex ollama:qwen3
import { createAgent, runAll } from "superbrain";

const agents = process.argv.slice(2).map((seat) => createAgent({ seat }));

const results = await runAll(agents, {
  instruction: "Which programming language is this project mostly written in?",
  output_schema: { type: "object", properties: { language: { type: "string" } }, required: ["language"] },
});

for (const { seat, output, error } of results) console.log(`${seat}: ${output?.language ?? error.message}`);
