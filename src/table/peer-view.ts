import { replaceLabels } from "../base/peer-labels.js";
import { redactNames } from "../privacy/names.js";
import type { Audit } from "../runs/audit.js";
import type { Peers } from "../runs/call.js";
import { finalAnswerOf, roundOf } from "../runs/fold.js";
import type { RunHeader } from "../runs/header.js";
import type { Enclosed } from "./enclosure.js";
import { neutralOrder, readingOrder } from "./order.js";
import { subjectMatter } from "./request-text.js";
import type { TableSeat } from "./stage.js";
import { withoutStanceLines } from "./stance.js";

type Named = Pick<TableSeat, "id" | "names">;

/** Shows the seats' answers to a reader: in a fair order, under labels, with names redacted and no confidence. */
export class PeerView {
  private readonly requestText: string;

  constructor(
    private readonly header: RunHeader,
    private readonly seats: readonly Named[],
    private readonly audit: Audit,
  ) {
    this.requestText = subjectMatter(header);
  }

  /** Round 1's answers, for one of their authors. */
  forReviewer(reader: string): { peers: Peers; own: string | undefined; answers: Enclosed[] } {
    const { seed = "", blind } = this.header;
    const texts = new Map(
      this.audit.seats.flatMap((seat) => (roundOf(seat, 1)?.ok ? [[seat.id, roundOf(seat, 1)?.text ?? ""]] : [])),
    );
    const peers = readingOrder([...texts.keys()], reader, seed, blind, this.header.peer_word);
    const own = blind
      ? undefined
      : this.redacted(texts.get(reader) ?? "", reader, [...peers, { label: "[you]", seat: reader }]);
    return { peers, own, answers: this.shown(texts, peers) };
  }

  /** Each seat's last answer, for the chair or a follow-up. */
  finalAnswers(labelWord = this.header.peer_word): { peers: Peers; answers: Enclosed[] } {
    const finals = this.audit.seats.flatMap((seat) => {
      const final = finalAnswerOf(seat);
      return final ? [{ id: seat.id, final }] : [];
    });
    const peers = neutralOrder(
      finals.map(({ id }) => id),
      this.header.seed ?? "",
      labelWord,
    );
    // Each author knew its peers by labels of its own, which must become the labels used here.
    const labels = new Map(peers.map(({ label, seat }) => [seat, label]));
    const relabelled = finals.map(({ id, final }): [string, string] => {
      const renamed = new Map(final.peers?.map(({ label, seat }) => [label, labels.get(seat) ?? label]));
      return [id, replaceLabels(final.text ?? "", renamed)];
    });
    return { peers, answers: this.shown(new Map(relabelled), peers) };
  }

  private shown(texts: ReadonlyMap<string, string>, peers: Peers): Enclosed[] {
    return peers.map(({ label, seat }) => ({
      title: label,
      text: this.redacted(withoutStanceLines(texts.get(seat) ?? "", ["CONFIDENCE", "RANKING"]), seat, peers),
    }));
  }

  private redacted(text: string, author: string, labels: Peers): string {
    const seats = this.seats.map(({ id, names }) => ({
      id,
      names,
      label: labels.find((peer) => peer.seat === id)?.label ?? "[another seat]",
    }));
    return redactNames(text, { author, seats, requestText: this.requestText });
  }
}
