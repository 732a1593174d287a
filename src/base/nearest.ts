import { distance } from "fastest-levenshtein";

/** The valid name that `name` is probably a typo for. */
export function nearest(name: string, names: readonly string[]): string | undefined {
  const plain = (text: string): string =>
    text
      .slice(0, 100)
      .toLowerCase()
      .replace(/[\s_-]/g, "");
  const wanted = plain(name);
  const scored = names.map((candidate) => {
    const known = plain(candidate);
    const contained = wanted.length > 3 && (known.includes(wanted) || wanted.includes(known));
    return { candidate, edits: Math.min(distance(wanted, known), contained ? 2 : Number.POSITIVE_INFINITY) };
  });
  const [best] = scored.sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.max(2, wanted.length / 3) ? best.candidate : undefined;
}

/** Names the nearest valid name if there is one, and all of them otherwise. */
export function suggestion(name: string, names: readonly string[]): string {
  const match = nearest(name, names);
  return match === undefined ? `Use one of: ${names.join(", ")}.` : `Did you mean "${match}"?`;
}
