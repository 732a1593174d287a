import type { Usage } from "../events.js";
import type { Seat } from "../seat.js";
import { chargeAtPrice } from "./configured-price.js";

/** What one model charges. */
export interface Rate {
  /** The model as the price list names it. Absent for a configured price. */
  model?: string;
  /** It is the vendor's price, but the seat calls another service, which may charge otherwise. */
  isBorrowed?: boolean;
  /** In US dollars, for one call. */
  charge(usage: Usage): number;
}

/** Ollama serves models on the user's own machine, under names that vendors also sell. */
function isLocal({ id, aliases = [] }: Seat): boolean {
  return [id, ...aliases].includes("ollama");
}

async function findListedRate(model: string, url: string | undefined): Promise<Rate | undefined> {
  // It takes some 60 ms to load, and uses only the prices that it ships with.
  const { calcPrice } = await import("@pydantic/genai-prices");
  const [, providerId, bareName] = /^([^/]+)\/(.+)$/.exec(model) ?? [];
  const lookups = [
    ...(url ? [{ name: model, options: { providerApiUrl: url } }] : []),
    ...(providerId && bareName ? [{ name: bareName, options: { providerId } }] : []),
    { name: bareName ?? model, options: {} },
  ];
  for (const [index, { name, options }] of lookups.entries()) {
    const listed = calcPrice({ input_tokens: 0, output_tokens: 0 }, name, options);
    if (!listed) continue;
    return {
      model: listed.model.id,
      isBorrowed: url !== undefined && index > 0,
      charge({ input_tokens, output_tokens, cached_input_tokens = 0, cache_write_tokens = 0 }) {
        const cache_read_tokens = Math.min(cached_input_tokens, input_tokens);
        const usage = { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens };
        return calcPrice(usage, name, options)?.total_price ?? 0;
      },
    };
  }
  return undefined;
}

/** The seat's configured price, or else the list price of the first of these models that has one. */
export async function findRate(seat: Seat, models: (string | undefined)[]): Promise<Rate | undefined> {
  const { price } = seat;
  if (price) return { charge: (usage) => chargeAtPrice(usage, price) };
  if (isLocal(seat)) return undefined;
  for (const model of new Set(models)) {
    const rate = model && (await findListedRate(model, seat.kind === "api" ? seat.base_url : undefined));
    if (rate) return rate;
  }
  return undefined;
}

/** The newest listed model that one of Claude Code's aliases, such as "opus", may stand for. */
export async function guessAliasedModel(alias: string): Promise<string | undefined> {
  if (!/^[a-z]+$/.test(alias)) return undefined;
  const { findProvider } = await import("@pydantic/genai-prices");
  return findProvider({ providerId: "anthropic" })
    ?.models.map(({ id }) => id)
    .filter((id) => id.startsWith(`claude-${alias}-`))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .at(-1);
}
