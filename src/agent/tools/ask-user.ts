import * as z from "zod";
import type { LoopOptions } from "../../seats/agent.js";
import { unlessAborted } from "../../seats/loop/halt.js";
import { type Tool, typedTool } from "../../seats/loop/tool.js";

export function askUserTool(askUser: NonNullable<LoopOptions["askUser"]>): Tool {
  return typedTool({
    name: "AskUser",
    description: "Asks the user a question and waits for the answer. Use it only for what you cannot find out.",
    readOnly: true,
    input: z.object({ question: z.string().min(1), options: z.array(z.string()).optional() }),
    async run(question, { callId, signal, emit }) {
      emit({ type: "request", request_id: callId, kind: "question", summary: question.question, detail: question });
      let outcome = "unanswered";
      try {
        const answer = String(await unlessAborted(signal, () => askUser(question)));
        outcome = "answered";
        return answer;
      } finally {
        emit({ type: "request_settled", request_id: callId, outcome });
      }
    },
  });
}
