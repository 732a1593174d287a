import type { Backend } from "../seats/backend.js";
import type { TerminalEvent } from "../seats/events.js";
import { History } from "../seats/loop/history.js";
import { openConversation, type TurnRequest } from "../seats/turns.js";
import { buildCommandEnvironment, listCommandTools } from "./commands.js";
import type { ConversationKeeper } from "./keeper.js";
import type { AgentPlan } from "./plan.js";
import { withListPrices } from "./pricing.js";

const MAX_REPLY_BYTES = 10_000_000;

/** An agent: a vendor's CLI with its own tools, or an API seat on our loop. `keeper` holds its one conversation. */
export function createAgentBackend(plan: AgentPlan, keeper: ConversationKeeper): Backend {
  const { systemPrompt, instructions, outputSchema, workspace, mask } = plan;
  const { host, runtime, options } = plan.profile;
  const policy = options.policy === "danger-full-access" ? "full-access" : (options.policy ?? "read-only");
  const history = new History(plan.messages, (messages) => keeper.keepMessages(messages));

  async function runTurn(turn: TurnRequest): Promise<TerminalEvent> {
    const tools = [...plan.tools, ...(await listCommandTools(plan.profile, workspace, mask))];
    const agentTurn = { ...turn, systemPrompt, instructions, workspace, policy, tools, host, mask };
    if (runtime.agent) {
      const { runCliTurn } = await import("./cli-turn.js");
      return runCliTurn(runtime, { ...agentTurn, outputSchema, webSearch: options.webSearch }, keeper);
    }

    const { seat } = runtime;
    const [{ runLoopTurn }, { createApiModel }] = await Promise.all([
      import("./loop-turn.js"),
      import("../seats/api/model.js"),
    ]);
    turn.emit({ type: "started", model: seat.model });
    const commandEnv = buildCommandEnvironment(plan.profile);
    const { model, isEstimate } = withListPrices(createApiModel(seat, host.env, MAX_REPLY_BYTES), seat);
    const { event, reason } = await runLoopTurn(agentTurn, {
      model,
      history,
      options,
      commandEnv,
      seesImages: seat.images !== false,
    });
    return { ...event, ...(isEstimate() && { cost_estimated: true }), stop_reason: reason };
  }

  return { remembers: true, open: () => openConversation(runTurn) };
}
