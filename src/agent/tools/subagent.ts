import * as z from "zod";
import { listed } from "../../base/text.js";
import type { Subagent } from "../../seats/agent.js";
import { Halt } from "../../seats/loop/halt.js";
import { History } from "../../seats/loop/history.js";
import { converse } from "../../seats/loop/loop.js";
import type { LoopSession } from "../../seats/loop/session.js";
import { type Tool, typedTool } from "../../seats/loop/tool.js";

const GENERAL: Subagent = {
  description: "Any self-contained task, such as a long search.",
  instructions: "Another agent gave you this task and will see only your last message, so make that a whole report.",
};

/** These belong to the conversation with the user. */
const NOT_INHERITED = ["AskUser", "TodoWrite"];

function createChildSession(parent: LoopSession, name: string, { instructions, tools }: Subagent): LoopSession {
  return {
    ...parent,
    subagent: name,
    system: `${parent.system}\n\n${parent.mask(instructions)}`,
    tools: parent.tools.filter((tool) => !NOT_INHERITED.includes(tool.name) && (tools?.includes(tool.name) ?? true)),
    // What it does is the caller's business; what it says is only its parent's.
    emit: (event) => {
      if (event.type !== "text" && event.type !== "reasoning") parent.emit(event);
    },
  };
}

/** `parent` is the session without this tool, so a sub-agent cannot start another. */
export function subagentTool(parent: LoopSession, defined: Record<string, Subagent> = {}): Tool {
  const kinds = new Map(Object.entries({ general: GENERAL, ...defined }));
  const catalogue = [...kinds].map(([name, { description }]) => `- ${name}: ${description}`).join("\n");
  return typedTool({
    name: "Agent",
    description: `Gives a task to a sub-agent, which knows nothing of this conversation, and returns its report:\n${catalogue}`,
    readOnly: parent.tools.every((tool) => tool.readOnly),
    input: z.object({
      prompt: z.string().min(1),
      subagent_type: z.string().optional().describe("general by default."),
    }),
    async run({ prompt, subagent_type: subagent = "general" }) {
      const kind = kinds.get(subagent);
      if (!kind) throw new Error(`There is no sub-agent ${subagent}. You have ${listed([...kinds.keys()])}.`);
      const refused = await parent.fire("SubagentStart", { subagent, prompt });
      if (refused !== undefined) throw new Error(refused);
      const text = await converse(createChildSession(parent, subagent, kind), new History(), prompt).catch(
        (error: unknown) => {
          // The parent can do without a report; it cannot go on past a limit, an interruption or a broken guard.
          const isModelFault = error instanceof Halt && error.reason === "error" && error.error.code !== "exit_failure";
          throw isModelFault ? new Error(`The sub-agent failed: ${error.message}`) : error;
        },
      );
      const withheld = await parent.fire("SubagentStop", { subagent, text });
      if (withheld !== undefined) throw new Error(withheld);
      return text;
    },
  });
}
