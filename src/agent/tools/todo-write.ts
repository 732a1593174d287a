import * as z from "zod";
import { type Tool, typedTool } from "../../seats/loop/tool.js";

const MARKS = { pending: "[ ]", in_progress: "[>]", completed: "[x]" };

export function todoWriteTool(): Tool {
  let list = "";
  return typedTool({
    name: "TodoWrite",
    description: "Replaces your to-do list, which the user sees. Keep one for a task of many steps.",
    readOnly: true,
    input: z.object({
      todos: z.array(z.object({ content: z.string(), status: z.enum(["pending", "in_progress", "completed"]) })),
    }),
    run({ todos }, { emit }) {
      list = todos.map(({ content, status }) => `${MARKS[status]} ${content}`).join("\n");
      if (list) emit({ type: "notice", message: list });
      return list || "The list is empty.";
    },
    recall: () => list && `Your to-do list:\n\n${list}`,
  });
}
