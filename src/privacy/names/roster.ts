import { escapeRegExp } from "../patterns.js";
import { findProduct, type Mention } from "./mentions.js";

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
  vendors: Set<string>;
}

/** Every answer of a consultation is redacted against one request, so each name is looked up in it only once. */
let lastRequest = { text: "", terms: new Map<string, boolean>() };

/** Which names belong to the seats, and which to the request. */
export class Roster {
  readonly author: Member;
  readonly labels: string[];
  /** The names that are no known product's. */
  readonly customNames: string[];
  /** The author comes first, so that a name which two seats share is the author's. */
  private readonly members: Member[];
  private readonly request: typeof lastRequest;

  constructor(seats: readonly NamedSeat[], authorId: string, requestText: string) {
    const author = seats.find((seat) => seat.id === authorId) ?? { id: authorId, names: [], label: "[another seat]" };
    this.author = toMember(author);
    this.members = [this.author, ...seats.filter((seat) => seat !== author).map(toMember)];
    this.labels = this.members.map(({ label }) => label);
    this.customNames = this.members.flatMap(({ names }) => names.filter((name) => !findProduct(name)?.isWholeName));
    if (lastRequest.text !== requestText) lastRequest = { text: requestText, terms: new Map() };
    this.request = lastRequest;
  }

  /** The seat that a mention could name. A maker's name stands for a seat only as its id or label. */
  findMember({ name, written, known }: Mention): Member | undefined {
    if (known && known.role !== "model") return this.members.find(({ names }) => names.slice(0, 2).includes(written));
    return (
      this.members.find(({ names }) => names.includes(written)) ??
      this.members.find(({ names }) => names.includes(name)) ??
      this.members.find(({ vendors }) => known && vendors.has(known.vendor))
    );
  }

  isAuthors({ name, known }: Mention): boolean {
    return known ? this.author.vendors.has(known.vendor) : this.author.names.includes(name);
  }

  isInRequest({ name }: Pick<Mention, "name">): boolean {
    const { text, terms } = this.request;
    const isUsed = terms.get(name) ?? new RegExp(`(?<![a-z])${escapeRegExp(name)}(?![a-z])`, "i").test(text);
    terms.set(name, isUsed);
    return isUsed;
  }
}

function toMember({ id, names, label }: NamedSeat): Member {
  const all = (names[0] === id ? names : [id, ...names]).map((name) => name.trim().toLowerCase());
  // A single letter or a bare number cannot be told from a choice or a figure.
  const usable = all.filter((name) => !/^(?:[a-z]?|[\d\W]*)$/.test(name) || /[\u00c0-\uffff]/.test(name));
  return { label, names: usable, vendors: new Set(usable.flatMap((name) => findProduct(name)?.vendor ?? [])) };
}
