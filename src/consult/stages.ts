import { listAnsweredSeats, listFinalCalls } from "../runs/answers.js";
import type { Audit } from "../runs/audit.js";
import type { CallInput } from "../runs/call.js";
import { ANSWER_STAGE, CHAIR_STAGE, REVISE_STAGE } from "../runs/call-name.js";
import type { Reading } from "../runs/call-recorder.js";
import type { RunHeader } from "../runs/header.js";
import { asksForPoints, listPoints } from "../runs/points/list.js";
import { PeerView } from "../table/peer-view.js";
import { MAX_POINTS, readPoints, readPointVerdicts } from "../table/points.js";
import { buildChairPrompt, buildFirstPrompt, buildOpening, buildRevisePrompt } from "../table/prompts.js";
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
  return listAnsweredSeats(record, round).length >= record.quorum;
}

function readAnswer({ header, check }: Consultation, seat: TableSeat, text: string, { peers }: CallInput): Reading {
  const { choices, short_answer: shortAnswer } = header.request ?? {};
  const stance = readStance(text, { choices, shortAnswer, peers });
  // A blind reviewer ranks its own answer without knowing it.
  const ranking = stance.ranking?.filter((id) => id !== seat.id);
  return { ...stance, ranking, warnings: checkClosingLines(text), ...check(text) };
}

function addPoints(reading: Reading, text: string): Reading {
  const points = readPoints(text);
  if (points.length === 0) return reading;
  const tooMany =
    points.length > MAX_POINTS ? [`Only the first ${MAX_POINTS} of its ${points.length} points count.`] : [];
  return { ...reading, points: points.slice(0, MAX_POINTS), warnings: [...(reading.warnings ?? []), ...tooMany] };
}

function answerStage(consultation: Consultation): Stage {
  const { header, seats } = consultation;
  const prompt = buildFirstPrompt(header);
  // Writing to a cache costs extra, which only a second round repays.
  const shared = header.planned_rounds > 1 ? buildOpening(header) : undefined;
  return {
    name: ANSWER_STAGE,
    round: 1,
    share: header.planned_rounds > 1 ? 0.5 : undefined,
    calls: () =>
      seats.map((seat) => ({
        seat,
        compose: () => ({ prompt, shared }),
        read(text, input) {
          const reading = readAnswer(consultation, seat, text, input);
          return asksForPoints(header) ? addPoints(reading, text) : reading;
        },
      })),
    enough: (record) => hasQuorum(record, 1),
  };
}

function reviseStage(consultation: Consultation): Stage {
  const { header, seats } = consultation;
  return {
    name: REVISE_STAGE,
    round: 2,
    startsEarly: !header.rounds_auto,
    calls(record) {
      if (record.round_2_skipped) return [];
      const pointIds = listPoints(record).map(({ id }) => id);
      const view = new PeerView(header, seats, record);
      const answered = listAnsweredSeats(record, 1).map(({ id }) => id);
      const authors = seats.filter(({ id }) => answered.includes(id));
      return authors.map((seat) => ({
        seat,
        compose(remembered) {
          const { peers, own, answers } = view.forReviewer(seat.id);
          const points = view.pointsForReviewer(seat.id);
          const prompt = buildRevisePrompt(header, { own, peers: answers, points, remembered });
          return { prompt, shared: buildOpening(header), peers };
        },
        read(text, input) {
          const verdicts = readPointVerdicts(text, pointIds);
          const reading = readAnswer(consultation, seat, text, input);
          return verdicts.length > 0 ? { ...reading, point_verdicts: verdicts } : reading;
        },
      }));
    },
    enough: (record) => hasQuorum(record, record.planned_rounds),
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
          const view = new PeerView(header, seats, record);
          const { peers, answers } = view.finalAnswers();
          return { prompt: buildChairPrompt(header, answers, view.describePoints(peers)), peers };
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
