export interface NamedSeat {
  id: string;
  /** The seat's id, label, aliases and model. */
  names: readonly string[];
  /** What replaces the seat's names for this reader. */
  label: string;
}

export interface RedactionContext {
  /** The id of the seat that wrote the text. */
  author: string;
  seats: readonly NamedSeat[];
  /** The question, context and material, whose terms are subject matter. */
  requestText: string;
}

/** Replaces the seats' names with their labels, unless the request uses them. */
export function redactNames(text: string, { seats, requestText }: RedactionContext): string {
  return text.replace(/\w+(?:-\w+)*/g, (word) => {
    const seat = seats.find(({ names }) => names.some((name) => name.toLowerCase() === word.toLowerCase()));
    return seat && !requestText.includes(word) ? seat.label : word;
  });
}
