import type { Audit } from "../runs/audit.js";
import type { CallInput } from "../runs/call.js";
import { ANSWER_STAGE, CHAIR_STAGE, REVISE_STAGE } from "../runs/call-name.js";
import type { Reading } from "../runs/call-recorder.js";
import { listFinalCalls, seatsThatAnswered } from "../runs/fold.js";
import type { RunHeader } from "../runs/header.js";
import { PeerView } from "../table/peer-view.js";
import { chairPrompt, firstPrompt, reviewPrompt } from "../table/prompts.js";
import { checkClosingLines } from "../table/reply.js";
import type { Stage, TableSeat } from "../table/stage.js";
import { readStance } from "../table/stance.js";

export interface Consultation {
  header: RunHeader;
  seats: TableSeat[];
  chair?: TableSeat | undefined;
  /** Checks of an answer that need files or libraries: its citations, and its JSON against output_schema. */
  check(text: string): Reading;
}

function hasQuorum(record: Audit, round: number): boolean {
  return seatsThatAnswered(record, round).length >= record.quorum;
}

function readAnswer({ header, check }: Consultation, seat: TableSeat, text: string, { peers }: CallInput): Reading {
  const { choices, short_answer: shortAnswer } = header.request ?? {};
  const stance = readStance(text, { choices, shortAnswer, peers });
  // A blind reviewer ranks its own answer without knowing it.
  const ranking = stance.ranking?.filter((id) => id !== seat.id);
  return { ...stance, ranking, warnings: checkClosingLines(text), ...check(text) };
}

function answerStage(consultation: Consultation): Stage {
  const { header, seats } = consultation;
  const prompt = firstPrompt(header);
  return {
    name: ANSWER_STAGE,
    round: 1,
    share: header.planned_rounds > 1 ? 0.5 : undefined,
    calls: () =>
      seats.map((seat) => ({
        seat,
        compose: () => ({ prompt }),
        read: (text, input) => readAnswer(consultation, seat, text, input),
      })),
    enough: (record) => hasQuorum(record, 1),
  };
}

function reviseStage(consultation: Consultation): Stage {
  const { header, seats } = consultation;
  return {
    name: REVISE_STAGE,
    round: 2,
    startsEarly: true,
    calls(record) {
      const view = new PeerView(header, seats, record);
      const answered = seatsThatAnswered(record, 1).map(({ id }) => id);
      const authors = seats.filter(({ id }) => answered.includes(id));
      return authors.map((seat) => ({
        seat,
        compose(remembered) {
          const { peers, own, answers } = view.forReviewer(seat.id);
          return { prompt: reviewPrompt(header, { own, peers: answers, remembered }), peers };
        },
        read: (text, input) => readAnswer(consultation, seat, text, input),
      }));
    },
    enough: (record) => hasQuorum(record, 2),
  };
}

function chairStage({ header, seats }: Consultation, chair: TableSeat): Stage {
  return {
    name: CHAIR_STAGE,
    round: header.planned_rounds + 1,
    calls: (record) => [
      {
        seat: chair,
        reads: listFinalCalls(record),
        compose() {
          const { peers, answers } = new PeerView(header, seats, record).finalAnswers();
          return { prompt: chairPrompt(header, answers), peers };
        },
      },
    ],
    // There is one call, so none to give up.
    enough: () => false,
  };
}

/** Each seat answers alone, then revises after reading the others. A chair may sum up. */
export function buildConsultationStages(consultation: Consultation): Stage[] {
  const { header, chair } = consultation;
  return [
    answerStage(consultation),
    ...(header.planned_rounds > 1 ? [reviseStage(consultation)] : []),
    ...(chair ? [chairStage(consultation, chair)] : []),
  ];
}
