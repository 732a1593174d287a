import type { Usage } from "../events.js";
import type { Seat } from "../seat.js";

/** In US dollars. Tokens that were read from the cache or written to it are part of the input's count. */
export function chargeAtPrice(usage: Usage, price: NonNullable<Seat["price"]>): number {
  const { input_tokens, output_tokens, cached_input_tokens: read = 0, cache_write_tokens: written = 0 } = usage;
  const microDollars =
    Math.max(0, input_tokens - read - written) * price.input +
    read * (price.cached_input ?? price.input) +
    written * (price.cache_write ?? price.input) +
    output_tokens * price.output;
  return microDollars / 1e6;
}
