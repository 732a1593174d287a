import { replaceLabels } from "../base/peer-labels.js";
import { redactNames } from "../privacy/names.js";
import { findFinalAnswer, findRound } from "../runs/answers.js";
import type { Audit, Round } from "../runs/audit.js";
import type { Peers } from "../runs/call.js";
import type { RunHeader } from "../runs/header.js";
import { listPoints } from "../runs/points/list.js";
import type { Enclosed } from "./enclosure.js";
import { neutralOrder, orderClaims, readingOrder } from "./order.js";
import { withoutVerdictLines } from "./points.js";
import { subjectMatter } from "./request-text.js";
import type { TableSeat } from "./stage.js";
import { withoutStanceLines } from "./stance.js";

type Named = Pick<TableSeat, "id" | "names">;

/** Points are shown apart, so that no reader knows whose they are. */
function withoutPoints(call: Round | undefined): string {
  return withoutStanceLines(call?.text ?? "", call?.points ? ["POINT"] : []);
}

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
      this.audit.seats.flatMap((seat) =>
        findRound(seat, 1)?.ok ? [[seat.id, withoutPoints(findRound(seat, 1))]] : [],
      ),
    );
    const peers = readingOrder([...texts.keys()], reader, seed, blind, this.header.peer_word);
    const own = blind
      ? undefined
      : this.redacted(texts.get(reader) ?? "", reader, [...peers, { label: "[you]", seat: reader }]);
    return { peers, own, answers: this.shown(texts, peers) };
  }

  /** Round 1's points, with no author, in an order of the reader's own. */
  pointsForReviewer(reader: string): { id: string; text: string }[] {
    const place = this.seats.findIndex(({ id }) => id === reader);
    // A point that names its author must not get the author's label.
    const labels = this.seats.map(({ id }) => ({ seat: id, label: "[a consultant]" }));
    return orderClaims(listPoints(this.audit), this.header.seed ?? "", place, this.seats.length).map(
      ({ id, seat, text }) => ({ id, text: this.redacted(text, seat, labels) }),
    );
  }

  /** The points and their verdicts, for the chair or a follow-up. `peers` comes from `finalAnswers`. */
  describePoints(peers: Peers): string {
    const points = (this.audit.points ?? []).map(({ id, status, text, raised_by: [author = ""], verdicts }) => {
      const judged = verdicts.map(({ seat, verdict, reason }) => {
        const label = peers.find((peer) => peer.seat === seat)?.label;
        const why = reason ? `, ${this.redacted(this.relabel(reason, seat, peers), seat, peers)}` : "";
        return `\n  ${label}: ${verdict}${why}`;
      });
      return `${id} (${status}): ${this.redacted(text, author, peers)}${judged.join("")}`;
    });
    return points.join("\n");
  }

  /** Each seat's last answer, for the chair or a follow-up. */
  finalAnswers(labelWord = this.header.peer_word): { peers: Peers; answers: Enclosed[] } {
    const finals = this.audit.seats.flatMap((seat) => {
      const final = findFinalAnswer(seat);
      return final ? [{ id: seat.id, final }] : [];
    });
    const peers = neutralOrder(
      finals.map(({ id }) => id),
      this.header.seed ?? "",
      labelWord,
    );
    const texts = finals.map(({ id, final }): [string, string] => [
      id,
      this.relabel(withoutVerdictLines(withoutPoints(final), final.point_verdicts), id, peers),
    ]);
    return { peers, answers: this.shown(new Map(texts), peers) };
  }

  /** Each author knew its peers by labels of its own, which must become the labels used here. */
  private relabel(text: string, author: string, peers: Peers): string {
    const known = this.audit.seats.find(({ id }) => id === author)?.rounds.find(({ round }) => round === 2)?.peers;
    const renamed = known?.map(({ label, seat }): [string, string] => [
      label,
      peers.find((peer) => peer.seat === seat)?.label ?? label,
    ]);
    return replaceLabels(text, new Map(renamed));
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
