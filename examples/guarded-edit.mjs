// Lets the in-process loop write in the working folder, but only Markdown, and then goes on with the conversation.
//   node examples/guarded-edit.mjs anthropic:claude-sonnet-4-6
import { createAgent } from "superbrain";

const agent = createAgent({
  seat: process.argv[2],
  policy: "workspace-write",
  maxTurns: 20,
  canUseTool: ({ tool, input, read_only }) =>
    read_only ||
    (/^(Write|Edit)$/.test(tool) && String(input?.file_path).endsWith(".md")) ||
    "Change only Markdown files.",
  hooks: { PermissionDenied: ({ tool, reason }) => console.log(`Refused ${tool}: ${reason}`) },
});

const first = await agent.run("Describe this project in a new file, OVERVIEW.md.");
if (first.error) throw new Error(first.error.message);
for (const { kind, path } of first.file_changes) console.log(kind, path);

const second = await agent.run("In one sentence: what did you leave out?", { resume: first.conversation_id });
console.log(second.text);
