import { UsageError } from "../base/errors.js";
import { STEPS, wordHint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import { dollars } from "../base/text.js";
import { checked, wrapValue } from "../config/check.js";
import { readConfig } from "../config/config.js";
import { type Overrides, overridesSchema } from "../config/schema.js";
import { chooseTable } from "../config/tables.js";
import { findRound, listFinalCalls } from "../runs/answers.js";
import type { Audit } from "../runs/audit.js";
import { isCurrent } from "../runs/calls.js";
import type { RunSeat } from "../runs/header.js";
import type { RunTarget } from "../runs/last-run.js";
import { stillRunning } from "../runs/reopen-run.js";
import type { StoredRun } from "../runs/run-reader.js";
import type { Seat } from "../seats/seat.js";
import type { Plan } from "../table/plan.js";
import { recordSeat, refuseInsideSeat, seatHash } from "../table/seating.js";
import { measureWorkload, settleLimits } from "../table/time-limits.js";
import { openedBaseline } from "./baseline.js";
import { reloadImages } from "./images.js";

/** A complete run counts too: passing over it would spend quota on an older run that nobody named. */
export const CONTINUABLE_TARGET: RunTarget = {
  noun: "consultation or review of real seats",
  hint: wordHint`Start one with: ${STEPS.consult}`,
  kinds: ["consultation", "review"],
  appliesTo: ({ scripted }) => !scripted,
};

/** Refuses a run that cannot be carried on, by `resume` or by `follow-up`. */
export function refuseUnlessContinuable({ audit }: StoredRun): void {
  const { id, kind } = audit;
  if (audit.status === "running") throw stillRunning(id);
  if (audit.scripted)
    throw new UsageError(
      "unsupported",
      `Run ${id} is the demo, whose seats only follow a script.`,
      'Ask real seats: superbrain consult "your question"',
    );
  if (kind === "agent" || kind === "thread")
    throw new UsageError(
      "unsupported",
      `Run ${id} is ${kind === "agent" ? "an agent run" : "a thread's turn"}, not a consultation or a review.`,
      `Carry it on with superbrain ${kind}.`,
    );
}

export function hasMissingCalls(audit: Audit): boolean {
  const { status, chair } = audit;
  return status !== "complete" || (chair !== undefined && !isCurrent(chair.rounds[0], listFinalCalls(audit)));
}

function unchangedSeat(recorded: RunSeat, seat: Seat | undefined, mustMatch: boolean, { header }: StoredRun): Seat {
  if (seat && (!mustMatch || seatHash(seat, header.id) === recorded.hash)) return seat;
  throw new UsageError(
    "refused",
    `Seat ${recorded.id} has ${seat ? "changed" : "gone"} since run ${header.id} began (${header.config_path ?? "built-in presets"}).`,
    "Put it back as it was to resume this run, or start a new consultation. Only its timeout_s may differ.",
  );
}

/** A limit that the run was given still counts if it is the more generous: a tight one may be why calls are missing. */
function generous(recorded: number | undefined, configured: number): number | undefined {
  return recorded !== undefined && recorded > configured ? recorded : undefined;
}

function refuseIfSpent({ id, cost_usd: spent = 0 }: Audit, limit: number | undefined): void {
  if (limit === undefined || spent < limit) return;
  throw new UsageError(
    "refused",
    `Run ${id} has spent ${dollars(spent)}, and its limit is $${limit}.`,
    wordHint`Give it a higher limit, for the whole run: ${STEPS.raiseCostLimit(id)}`,
  );
}

/** Seats come from the config as it is now, never from the journal, which holds only their hashes. */
export function planResume(run: StoredRun, host: Host, given: Overrides = {}, addedChair?: string): Plan {
  refuseInsideSeat(host);
  refuseUnlessContinuable(run);
  const { audit, header: stored } = run;
  const chair_spec = addedChair ?? stored.chair_spec;
  const choice = { table: stored.table, seats: stored.seat_specs, chair: chair_spec, effort: stored.effort };
  const table = chooseTable(readConfig(stored.config_path, host), choice);
  const addsChair = addedChair !== undefined;
  const header =
    addsChair && table.chair ? { ...stored, chair: recordSeat(table.chair, audit.id), chair_spec } : stored;
  const seats = audit.seats.map((recorded) =>
    unchangedSeat(
      recorded,
      table.seats.find(({ id }) => id === recorded.id),
      // Any seat of a review may have new findings to examine.
      !addsChair && (audit.kind === "review" || !findRound(recorded, header.planned_rounds)?.ok),
      run,
    ),
  );
  const chair = header.chair && unchangedSeat(header.chair, table.chair, true, run);

  const flags = checked(overridesSchema, wrapValue(given, "The limits", "bad_usage"));
  const workload = measureWorkload(header, seats, chair);
  const { limits: usual } = settleLimits(workload, table.limits, { timeout_s: flags.timeout_s });
  const earlier = header.overrides ?? {};
  const settled = settleLimits(
    workload,
    {
      ...table.limits,
      seat_timeout_s: generous(earlier.timeout_s, usual.seat_timeout_s) ?? table.limits.seat_timeout_s,
      total_timeout_s: generous(earlier.total_timeout_s, usual.total_timeout_s) ?? table.limits.total_timeout_s,
      max_output_bytes: generous(earlier.max_output_bytes, usual.max_output_bytes) ?? usual.max_output_bytes,
      // Unlike time, money is not given more of unasked.
      max_cost_usd: earlier.max_cost_usd ?? table.limits.max_cost_usd,
      // The quorum has usually answered, so a standing grace would cut the very calls that were asked for.
      grace_s: undefined,
    },
    flags,
  );
  refuseIfSpent(audit, settled.limits.max_cost_usd);
  const baseline = openedBaseline(run.entries);
  return {
    header,
    ...settled,
    baseline: baseline === undefined ? undefined : { text: baseline },
    images: reloadImages(header, host),
    resume: true,
    addsChair,
  };
}
