import { counted } from "../base/text.js";
import type { Skipped } from "../material/material.js";
import type { RunHeader } from "../runs/header.js";

/**
 * The exchanges that a follow-up of this run carries. The oldest give way until the rest fit the limit. The latest is
 * what the user is asking about, so it always stays.
 */
export function carryExchanges(
  header: RunHeader,
  latest: string,
  limit: number,
): Pick<RunHeader, "exchanges" | "dropped_exchanges"> & { skipped: Skipped[] } {
  const exchanges = [...(header.earlier ? [header.earlier] : []), ...(header.exchanges ?? []), latest];
  let dropped = header.dropped_exchanges ?? 0;
  while (exchanges.length > 1 && exchanges.join("").length > limit) {
    exchanges.shift();
    dropped++;
  }
  if (dropped === 0) return { exchanges, skipped: [] };
  const path = dropped === 1 ? "the oldest exchange" : `the ${dropped} oldest exchanges`;
  const reason = `gave way, since earlier questions and answers may take ${counted(limit, "character")} in all`;
  return { exchanges, dropped_exchanges: dropped, skipped: [{ path, reason }] };
}
