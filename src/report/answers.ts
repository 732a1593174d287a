import { clip, grouped, printable } from "../base/text.js";
import type { Attempt, Audit, AuditSeat } from "../runs/audit.js";
import { finalAnswerOf } from "../runs/fold.js";
import { withoutStanceLines } from "../table/stance.js";

/** Every line is quoted, so that an answer cannot pose as a part of the digest or as another seat. */
export function quoted(text: string): string {
  return printable(text).replace(/^/gm, "> ").replace(/^> $/gm, ">");
}

export function titleOf(audit: Audit, seat: AuditSeat, attempt: Attempt): string {
  const key = attempt.peers
    ?.map(({ label, seat: id }) => `${label} is ${audit.seats.find((peer) => peer.id === id)?.label ?? id}`)
    .join(", ");
  const details = [
    seat === audit.chair ? "chair" : `round ${attempt.round}`,
    attempt.model && clip(attempt.model.replace(/\s/g, " "), 60),
  ];
  return `### ${seat.label} (${details.filter(Boolean).join(", ")})${key ? `\n\n${key}.` : ""}`;
}

/** Shares `room` so that short texts stay whole and the long ones get equal parts of the rest. */
function fairShare(lengths: number[], room: number): number {
  let left = room;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return Number.POSITIVE_INFINITY;
}

/** The chair's synthesis and the final answers, in at most `room` characters. */
export function answersWithin(audit: Audit, room: number): { synthesis: string[]; finals: string[] } {
  const parts = [...(audit.chair ? [audit.chair] : []), ...audit.seats].flatMap((seat) => {
    const final = finalAnswerOf(seat);
    if (final?.text === undefined) return [];
    // The sections above have said these already.
    const prose = withoutStanceLines(final.text, ["POSITION", "CONFIDENCE", "CHANGED", "RANKING"]).trim() || final.text;
    const rest = `Cut short. All ${grouped(final.text.length)} characters: superbrain show ${audit.id} --seat ${seat.id}`;
    return [
      {
        isChair: seat === audit.chair,
        title: titleOf(audit, seat, final),
        body: quoted(prose.slice(0, room)),
        rest,
        whole: prose.length <= room,
      },
    ];
  });
  const framing = parts.reduce((sum, { title, rest }) => sum + title.length + rest.length + 8, 0);
  const share = fairShare(
    parts.map(({ body }) => body.length),
    room - framing,
  );
  const shown = parts.map(({ isChair, title, body, rest, whole }) => ({
    isChair,
    text: whole && body.length <= share ? `${title}\n\n${body}` : `${title}\n\n${clip(body, share)}\n\n${rest}`,
  }));
  const textsOf = (chair: boolean): string[] =>
    shown.filter(({ isChair }) => isChair === chair).map(({ text }) => text);
  return { synthesis: textsOf(true), finals: textsOf(false) };
}
