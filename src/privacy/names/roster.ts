import { escapeRegExp } from "../patterns.js";
import { type Mention, productIn } from "./mentions.js";

export interface NamedSeat {
  id: string;
  /** The seat's id and label, then its aliases and model. */
  names: readonly string[];
  /** What replaces the seat's names for this reader. */
  label: string;
}

export interface Member {
  label: string;
  /** In lower case, the id and the label first. */
  names: string[];
  families: Set<string>;
}

/** Who sits at the table, and by which names. */
export class Roster {
  readonly author: Member;
  /** The names that are no known product's. */
  readonly customNames: string[];
  /** The author comes first, so that a name which two seats share is the author's. */
  private readonly members: Member[];

  constructor(seats: readonly NamedSeat[], authorId: string) {
    const author = seats.find((seat) => seat.id === authorId) ?? { id: authorId, names: [], label: "[another seat]" };
    this.author = toMember(author);
    this.members = [this.author, ...seats.filter((seat) => seat !== author).map(toMember)];
    this.customNames = this.members.flatMap(({ names }) => names.filter((name) => !productIn(name)?.whole));
  }

  /** The seat that a mention could name. A lab's name stands for a seat only as its id or label. */
  seatNamed({ name, known }: Mention, written: string): Member | undefined {
    if (known && known.role !== "model") return this.members.find((member) => isCalled(member, written));
    return (
      this.members.find(({ names }) => names.includes(written)) ??
      this.members.find(({ names }) => names.includes(name)) ??
      this.members.find(({ families }) => known && families.has(known.family))
    );
  }
}

/** Whether this is the seat's id or label, as against one of its aliases. */
export function isCalled(member: Member, name: string): boolean {
  return member.names.slice(0, 2).includes(name);
}

function toMember({ id, names, label }: NamedSeat): Member {
  const all = (names[0] === id ? names : [id, ...names]).map((name) => name.trim().toLowerCase());
  // A single letter or a bare number cannot be told from a choice or a figure.
  const usable = all.filter((name) => !/^(?:[a-z]?|[\d\W]*)$/.test(name) || /[\u00c0-\uffff]/.test(name));
  return { label, names: usable, families: new Set(usable.flatMap((name) => productIn(name)?.known.family ?? [])) };
}

let lastRequest = { text: "", terms: new Map<string, boolean>() };

/** Every answer of a consultation is redacted against one request, so each name is looked up in it only once. */
export function isTermOf(requestText: string, name: string): boolean {
  if (lastRequest.text !== requestText) lastRequest = { text: requestText, terms: new Map() };
  const used =
    lastRequest.terms.get(name) ?? new RegExp(`(?<![a-z])${escapeRegExp(name)}(?![a-z])`, "i").test(requestText);
  lastRequest.terms.set(name, used);
  return used;
}
