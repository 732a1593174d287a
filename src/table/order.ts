import { computeHash } from "../base/hash.js";
import { DEFAULT_PEER_WORD } from "../base/peer-labels.js";
import type { Peers } from "../runs/call.js";

function shuffle(ids: readonly string[], seed: string): string[] {
  const keyed = ids.map((id) => ({ id, key: computeHash(`${seed}\0${id}`) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ id }) => id);
}

/** Claims in the order for one of several readers: the seed shuffles them, and each reader starts at another. */
export function orderClaims<Claim extends { id: string }>(
  claims: readonly Claim[],
  seed: string,
  reader: number,
  readers: number,
): Claim[] {
  const ring = shuffle(
    claims.map(({ id }) => id),
    seed,
  ).flatMap((id) => claims.filter((claim) => claim.id === id));
  const start = ring.length < readers ? reader % ring.length : Math.floor((reader * ring.length) / readers);
  return [...ring.slice(start), ...ring.slice(0, start)];
}

function labelled(ids: readonly string[], word: string): Peers {
  return ids.map((seat, index) => ({ label: `${word} ${String.fromCharCode(65 + index)}`, seat }));
}

/**
 * The answers that `reader` is shown, in order. The seats stand in a ring that the seed shuffles and each reader
 * starts at a different place in it, so every answer takes every position equally often.
 * A blind reader's own answer is among them, at a place that the seed decides.
 */
export function readingOrder(
  answered: readonly string[],
  reader: string,
  seed: string,
  blind = false,
  word = DEFAULT_PEER_WORD,
): Peers {
  const ring = shuffle(answered, seed);
  const start = blind ? shuffle(answered, `${seed}:blind`).indexOf(reader) : ring.indexOf(reader);
  const turned = [...ring.slice(start), ...ring.slice(0, start)];
  return labelled(blind ? turned : turned.slice(1), word);
}

/** One order for a reader who is not among the authors. */
export function neutralOrder(answered: readonly string[], seed: string, word = DEFAULT_PEER_WORD): Peers {
  return labelled(shuffle(answered, `${seed}:neutral`), word);
}
