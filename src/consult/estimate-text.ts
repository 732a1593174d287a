import { counted, dollars, grouped, printableLine } from "../base/text.js";
import { type Estimate, REPLY_TOKENS, type SeatEstimate } from "./table-estimate.js";

function describeFigures({ calls, input_tokens, output_tokens, cost_usd }: Estimate | SeatEstimate): string {
  const cost = cost_usd === null ? "no known price" : `~${dollars(cost_usd)}`;
  return `${counted(calls, "call")}, ${grouped(input_tokens)} tokens in and ${grouped(output_tokens)} out, ${cost}`;
}

export function describeEstimate(estimate: Estimate): string[] {
  if (estimate.calls === 0) return [];
  const isPartial = estimate.cost_usd !== null && estimate.seats.some(({ cost_usd }) => cost_usd === null);
  return [
    `Estimate for all rounds at API rates, with replies of ${grouped(REPLY_TOKENS)} tokens plus reasoning:`,
    ...estimate.seats.map((seat) => {
      const name = seat.role === "chair" ? `${seat.label} as chair` : seat.label;
      return printableLine(`  ${name}: ${describeFigures(seat)}${seat.priced_as ? ` as ${seat.priced_as}` : ""}`);
    }),
    `  In all: ${describeFigures(estimate)}${isPartial ? " for the seats with a price" : ""}`,
  ];
}
