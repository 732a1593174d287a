import type { VNode } from "preact";
import { clip, printable } from "../../../base/text.js";
import { findCountedCall, findRound, listAnsweredSeats } from "../../../runs/answers.js";
import type { Audit, AuditSeat, Tally } from "../../../runs/audit.js";
import { answerKey } from "../../../runs/tally.js";
import { Panel } from "../parts.js";
import { SeatName } from "./seat-name.js";

/** Undefined for a seat that abstained or did not answer. */
function readVote(seat: AuditSeat, round: number): string | undefined {
  const answer = findCountedCall(seat, round)?.answer;
  return answer === undefined ? undefined : answerKey(answer);
}

function Voter({ audit, seat, round }: { audit: Audit; seat: AuditSeat; round: number }): VNode {
  const [before, now] = [readVote(seat, round - 1), readVote(seat, round)];
  const moved = before !== undefined && now !== undefined && before !== now;
  return (
    <li class={moved ? "moved" : undefined}>
      <SeatName audit={audit} seat={seat} />
      {moved && <small> moved</small>}
    </li>
  );
}

function Seats({
  audit,
  round,
  seats,
  leads,
}: {
  audit: Audit;
  round: number;
  seats: AuditSeat[];
  leads?: boolean;
}): VNode {
  return (
    <td class={leads ? "leader" : undefined}>
      <div>
        <b>{seats.length || "–"}</b>
        <ul>
          {seats.map((seat) => (
            <Voter audit={audit} seat={seat} round={round} />
          ))}
        </ul>
      </div>
    </td>
  );
}

/** Without these rows, the two seats that are left of four would look like a unanimous table. */
const UNCOUNTED: [title: string, findSeats: (audit: Audit, round: number) => AuditSeat[]][] = [
  [
    "Abstained",
    (audit, round) => listAnsweredSeats(audit, round).filter((seat) => readVote(seat, round) === undefined),
  ],
  ["Failed", (audit, round) => audit.seats.filter((seat) => findRound(seat, round)?.error)],
];

function isOpen(audit: Audit, round: number): boolean {
  return audit.seats.some((seat) => findRound(seat, round)?.running);
}

function describeTally(audit: Audit, { round, leader, counts, tie_broken }: Tally): string | undefined {
  if (isOpen(audit, round)) return "so far";
  if (tie_broken) return "a tie, decided by recorded accuracy";
  return leader === null && Object.keys(counts).length > 0 ? "a tie" : undefined;
}

/** Who chose what in each round. A round that is still open has no leader. */
export function Split({ audit }: { audit: Audit }): VNode {
  const rounds = Array.from({ length: audit.planned_rounds }, (_, index) => {
    const tally = audit.tally.find(({ round }) => round === index + 1);
    const leader = tally?.leader && !isOpen(audit, tally.round) ? answerKey(tally.leader) : null;
    return { round: index + 1, leader, remark: tally && describeTally(audit, tally) };
  });
  const given = audit.tally.flatMap(({ counts }) => Object.keys(counts));
  const answers = new Map([...(audit.request?.choices ?? []), ...given].map((answer) => [answerKey(answer), answer]));
  const uncounted = UNCOUNTED.filter(([, findSeats]) => rounds.some(({ round }) => findSeats(audit, round).length > 0));

  return (
    <Panel title="Split" class="split">
      <table>
        <thead>
          <tr>
            <th scope="col">Answer</th>
            {rounds.map(({ round, remark }) => (
              <th scope="col">
                Round {round}
                {remark && `: ${remark}`}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...answers].map(([key, answer]) => (
            <tr>
              <th scope="row">{printable(clip(answer, 200))}</th>
              {rounds.map(({ round, leader }) => (
                <Seats
                  audit={audit}
                  round={round}
                  leads={key === leader}
                  seats={audit.seats.filter((seat) => readVote(seat, round) === key)}
                />
              ))}
            </tr>
          ))}
          {uncounted.map(([title, findSeats]) => (
            <tr class="aside">
              <th scope="row">{title}</th>
              {rounds.map(({ round }) => (
                <Seats audit={audit} round={round} seats={findSeats(audit, round)} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {audit.round_2_skipped && <p class="aside">Round 2 was skipped, because round 1 was unanimous.</p>}
    </Panel>
  );
}
