import { seatEnvironment } from "../process/environment.js";
import { keyVariableOf } from "../seats/api/endpoint.js";
import type { Assignment } from "../seats/loop/assignment.js";
import type { Ending } from "../seats/loop/loop.js";
import type { ApiSeat } from "../seats/schemas/api.js";
import type { ConversationKeeper } from "./keeper.js";
import type { Plan } from "./plan.js";
import type { Runtime } from "./profile.js";

const MAX_REPLY_BYTES = 10_000_000;

async function runOnLoop(
  seat: ApiSeat,
  assignment: Assignment,
  plan: Plan,
  keeper: ConversationKeeper,
): Promise<Ending> {
  const [{ runAgentTurn }, { History }, { createApiModel }] = await Promise.all([
    import("./agent-turn.js"),
    import("../seats/loop/history.js"),
    import("../seats/api/model.js"),
  ]);
  const { host, emit } = assignment;
  emit({ type: "started", model: seat.model });
  return runAgentTurn(assignment, {
    // The model's commands have no use for the key that pays for it.
    commandEnv: { ...seatEnvironment(host.env), [keyVariableOf(seat) ?? ""]: undefined },
    model: createApiModel(seat, host.env, MAX_REPLY_BYTES),
    history: new History(plan.messages, (messages) => keeper.keepMessages(messages)),
    options: plan.profile.options,
  });
}

async function runOnCli(
  { name, seat }: Exclude<Runtime, { name: "loop" }>,
  assignment: Assignment,
  plan: Plan,
  keeper: ConversationKeeper,
): Promise<Ending> {
  const { runVendorAgent, VENDORS } = await import("./cli-turn.js");
  const { vendor: before = {}, borrowed, briefing } = keeper.link;
  const rebrief = briefing !== plan.earlier?.briefing;
  const earlier = before.session_id ? { session_id: before.session_id, fork: borrowed === true, rebrief } : undefined;
  const emit: Assignment["emit"] = (event) => {
    // Kept at once, so that a run which is killed can still be resumed.
    if (event.type === "started" && event.session_id) keeper.keepSession({ ...before, session_id: event.session_id });
    assignment.emit(event);
  };
  const reported = await runVendorAgent(VENDORS[name], seat, { ...assignment, emit }, earlier);
  const { session_id, usage, cost_usd } = reported;
  if (session_id && usage) keeper.keepSession({ session_id, usage, cost_usd });
  const event = { ...reported, ...VENDORS[name].ownSpending(reported, before) };
  if (event.type === "completed") return { event, reason: "completed" };
  return { event, reason: event.error.code === "cancelled" ? "cancelled" : "error" };
}

export function runOnRuntime(plan: Plan, assignment: Assignment, keeper: ConversationKeeper): Promise<Ending> {
  const { runtime } = plan.profile;
  return runtime.name === "loop"
    ? runOnLoop(runtime.seat, assignment, plan, keeper)
    : runOnCli(runtime, assignment, plan, keeper);
}
