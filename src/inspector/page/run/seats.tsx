import type { VNode } from "preact";
import type { AuditSeat } from "../../../runs/audit.js";
import { listParts } from "../../../runs/findings/progress.js";
import { findLatestCall } from "../../data/calls.js";
import { Choice } from "../parts.js";
import { useSetting } from "../route.js";
import type { Run } from "./run.js";
import { SeatCard } from "./seat-card.js";

type Option = [value: string | undefined, name: string];

/** An address may name an option that this run lacks, and then the first is chosen. */
function useChoice(run: Run, name: string, label: string, options: Option[]): [string | undefined, VNode | false] {
  const [wanted, choose] = useSetting(name, run.audit.id);
  const [value] = options.find(([option]) => option === wanted) ?? options[0] ?? [];
  return [value, options.length > 1 && <Choice label={label} options={options} value={value} onChoose={choose} />];
}

function listRounds({ audit }: Run): Option[] {
  if (audit.planned_rounds < 2) return [];
  const rounds: Option[] = [
    ["1", "Round 1"],
    ["2", "Round 2"],
  ];
  // A review's second reply does not replace its first.
  return audit.kind === "review" ? rounds : [[undefined, "Latest"], ...rounds];
}

/** The seats' replies, side by side. */
export function Seats({ run }: { run: Run }): VNode {
  const { audit } = run;
  const parts = listParts(audit).map((number): Option => [String(number), `Part ${number}`]);
  const seats = audit.seats.map(({ id, label }): Option => [id, label]);
  const [round, roundChoice] = useChoice(run, "round", "Round", listRounds(run));
  const [part, partChoice] = useChoice(run, "part", "Part", parts);
  const [alone, seatChoice] = useChoice(run, "seat", "Seats shown", [[undefined, "All"], ...seats]);
  const calls = run.calls.filter(({ attempt }) => part === undefined || attempt.part === Number(part));
  const renderCard = (seat: AuditSeat): VNode => (
    <SeatCard
      key={seat.id}
      run={run}
      seat={seat}
      call={findLatestCall(calls, seat, round === undefined ? undefined : Number(round))}
      // A seat whose revision is under way, or failed, still holds its first answer.
      standing={round === undefined ? calls.findLast((call) => call.seat === seat && call.attempt.ok) : undefined}
    />
  );
  const shown = audit.seats.filter(({ id }) => id === (alone ?? id));
  return (
    <section aria-label="Seats">
      <div class="toolbar">
        {roundChoice}
        {partChoice}
        {seatChoice}
      </div>
      <div class={`seats of-${shown.length}`}>{shown.map(renderCard)}</div>
    </section>
  );
}
