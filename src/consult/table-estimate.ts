import type { Host } from "../base/host.js";
import type { ImageFacts } from "../runs/header.js";
import type { Usage } from "../seats/events.js";
import { roundCost } from "../seats/prices/call-cost.js";
import type { Rate } from "../seats/prices/rate.js";
import { estimateImageTokens, estimateTokens } from "../seats/prices/tokens.js";
import type { Seat } from "../seats/seat.js";
import { addInstructions } from "../table/instructions.js";
import type { Plan } from "../table/plan.js";
import { predictRates } from "./table-rates.js";
import { prepareSeats } from "./table-seats.js";

/** The length assumed for a reply. */
export const REPLY_TOKENS = 1000;
/** Reasoning is charged as output, and no other seat reads it. */
const REASONING_TOKENS = { low: 0, usual: 1000, high: 4000 };

export interface PlannedRun {
  plan: Plan;
  /** Round 1's prompt for each part. */
  prompts: readonly string[];
}

export interface SeatEstimate extends Pick<Usage, "input_tokens" | "output_tokens"> {
  id: string;
  label: string;
  role: "seat" | "chair";
  calls: number;
  /** The listed model whose price was used. */
  priced_as?: string | undefined;
  /** Null for a seat with no known price. */
  cost_usd: number | null;
  /** Of the request alone, in every call: the part that rests on no guess about replies. */
  request_cost_usd: number | null;
}

export interface Estimate extends Omit<SeatEstimate, "id" | "label" | "role" | "priced_as"> {
  /** Those that can be asked. The totals of cost leave out any with no known price. */
  seats: SeatEstimate[];
}

interface PlannedCall {
  request: string;
  images: readonly ImageFacts[];
  /** How many replies of round 1 or 2 its prompt adds to the request. */
  replies: number;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, next) => total + next, 0);
}

function listPlannedCalls({ plan, prompts }: PlannedRun, role: SeatEstimate["role"], peers: number): PlannedCall[] {
  const { planned_rounds, review, images = [] } = plan.header;
  // A review's chair reads the findings without the change.
  if (role === "chair") return [{ request: review ? "" : (prompts[0] ?? ""), images, replies: peers * prompts.length }];
  const rounds = planned_rounds > 1 ? [0, peers] : [0];
  return rounds.flatMap((replies) => prompts.map((request) => ({ request, images, replies })));
}

function estimateSeat(
  seat: Seat,
  role: SeatEstimate["role"],
  calls: PlannedCall[],
  rate: Rate | undefined,
): SeatEstimate {
  const { effort = "medium" } = seat;
  const output_tokens =
    REPLY_TOKENS + REASONING_TOKENS[effort === "low" ? "low" : effort === "medium" ? "usual" : "high"];
  const sized = calls.map(({ request, images, replies }) => {
    const seen = images.filter(({ sent_to }) => sent_to.includes(seat.id));
    const known = estimateTokens(addInstructions(request, seat)) + sum(seen.map(estimateImageTokens));
    return { known, input_tokens: known + replies * REPLY_TOKENS };
  });
  // Call by call, since a long prompt can have a higher rate.
  const charge = (usages: Usage[]): number | null => (rate ? roundCost(sum(usages.map(rate.charge))) : null);
  return {
    id: seat.id,
    label: seat.label,
    role,
    calls: calls.length,
    input_tokens: sum(sized.map(({ input_tokens }) => input_tokens)),
    output_tokens: output_tokens * calls.length,
    priced_as: rate?.model,
    cost_usd: charge(sized.map(({ input_tokens }) => ({ input_tokens, output_tokens }))),
    request_cost_usd: charge(sized.map(({ known }) => ({ input_tokens: known, output_tokens: 0 }))),
  };
}

/** The tokens and cost of every round and part of some runs. */
type Estimator = (runs: readonly PlannedRun[]) => Estimate;

/** For runs that have the table of `plan`, whose prices it looks up once. */
export async function createEstimator(plan: Plan, host: Host): Promise<Estimator> {
  const prepared = await prepareSeats(plan, host);
  const asked = plan.seats.filter((_, index) => !prepared.seats[index]?.backend.unavailable);
  const everyone = plan.chair && !prepared.chair?.backend.unavailable ? [...asked, plan.chair] : asked;
  const rates = await predictRates(everyone, host);
  return (runs) => {
    const seats = everyone.map((seat, index) => {
      const role = index < asked.length ? "seat" : "chair";
      const calls = runs.flatMap((run) => listPlannedCalls(run, role, asked.length));
      return estimateSeat(seat, role, calls, rates[index]);
    });
    const total = (field: Exclude<keyof Estimate, "seats">): number => sum(seats.map((seat) => seat[field] ?? 0));
    const isPriced = rates.some(Boolean);
    return {
      seats,
      calls: total("calls"),
      input_tokens: total("input_tokens"),
      output_tokens: total("output_tokens"),
      cost_usd: isPriced ? roundCost(total("cost_usd")) : null,
      request_cost_usd: isPriced ? roundCost(total("request_cost_usd")) : null,
    };
  };
}

export async function estimateRuns(plan: Plan, runs: readonly PlannedRun[], host: Host): Promise<Estimate> {
  return (await createEstimator(plan, host))(runs);
}
