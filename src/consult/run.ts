import { messageOf, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { sweepTempFolders } from "../process/temp-folder.js";
import type { Audit } from "../runs/audit.js";
import type { RunHeader, Stop } from "../runs/header.js";
import type { JournalEntry, RunEvent } from "../runs/journal.js";
import { runFolder } from "../runs/paths.js";
import { RunWriter } from "../runs/run-writer.js";
import type { Seat } from "../seats/seat.js";
import { holdConsultation } from "../table/consultation.js";
import { diagnose, TOO_FEW_SEATS } from "../table/diagnosis.js";
import { subjectMatter } from "../table/request-text.js";
import { namesOf, outputMaskerFor } from "../table/seating.js";
import type { Player, Sitting } from "../table/sitting.js";
import { citedFile } from "../table/workspace.js";
import { createBackend } from "./backends.js";
import { withoutBaseline } from "./baseline.js";
import { forbiddenPaths, type Plan } from "./plan.js";

export interface RunOptions {
  /** Stops the run. A `StopRequest` as its reason goes into the record. */
  signal?: AbortSignal | undefined;
  /** Hears every entry of the journal from the first, those of a resumed run's past included. */
  onEntry?(entry: JournalEntry): void;
  /** Called once the run is on record and before any seat starts. */
  onOpened?(): void;
  /** For a run that nobody is watching: without its folder, its answers would reach no one. */
  mustBeStored?: boolean;
}

const CANCEL_POLL_MS = 100;

export async function playerOf(seat: Seat, plan: Plan, host: Host): Promise<Player> {
  const backend = await createBackend(seat, {
    host: { ...host, env: withoutBaseline(host.env, plan.header.baseline?.sha256, plan.baseline) },
    maxOutputBytes: plan.limits.max_output_bytes,
    workspace: plan.header.workspace,
    // The chair starts afresh, even if it is also a seat.
    run: seat === plan.chair ? { ...plan.header, follows: undefined } : plan.header,
    withheld: { paths: forbiddenPaths(plan.baseline, host), sha256: plan.header.baseline?.sha256 },
  });
  return { id: seat.id, label: seat.label, names: namesOf(seat), backend, timeoutS: seat.timeout_s };
}

async function inspectorFor({
  question,
  request,
  attachments = [],
  workspace,
}: RunHeader): Promise<Sitting["inspect"]> {
  const checkOutput =
    request?.output_schema && (await import("../table/output-schema.js")).compileOutputSchema(request.output_schema);
  const citations =
    attachments.length > 0 || workspace !== undefined ? await import("../table/citations.js") : undefined;
  return (text) => {
    const flags = citations?.checkCitations(
      text,
      (path) => (workspace === undefined ? undefined : citedFile(workspace, path)),
      attachments,
      `${question}\n${request?.context ?? ""}`,
    );
    return { citation_flags: flags?.length ? flags : undefined, ...checkOutput?.(text) };
  };
}

async function openRun({ header, resume }: Plan, host: Host): Promise<RunWriter> {
  const folder = runFolder(host, header.id);
  return resume ? (await import("../runs/reopen-run.js")).reopenRun(folder) : RunWriter.create(folder, header);
}

/** Only a tie loads the index, and no fault there may cost the consultation: the tie then stands. */
async function tieBreak(audit: Audit, stopped: Stop | undefined, host: Host): Promise<RunEvent | undefined> {
  const isTied = audit.tally.some(({ leader, counts }) => leader === null && Object.keys(counts).length > 1);
  if (!isTied || audit.scripted || stopped?.reason === "signal" || stopped?.reason === "cancelled") return undefined;
  try {
    const weights = await (await import("../history/tie-break.js")).loadWeights(audit, host);
    return weights && { type: "weights", weights };
  } catch (error) {
    return { type: "warning", message: `The track record could not be read to break the tie: ${messageOf(error)}` };
  }
}

/** What is recorded once no seat is running. */
function closingEvents(plan: Plan, audit: Audit, stopped: Stop | undefined, sitting: Sitting, host: Host): RunEvent[] {
  const diagnosis = stopped?.reason === "too_few_seats" ? TOO_FEW_SEATS : diagnose(audit, host);
  const { expected } = plan.header;
  const events: (RunEvent | undefined)[] = [
    diagnosis && { type: "diagnosis", ...diagnosis },
    plan.baseline && { type: "baseline_opened", text: sitting.mask(plan.baseline.text).text },
    { type: "run_finished", stopped },
    expected === undefined || audit.verdict ? undefined : { type: "verdict", verdict: { answer: expected } },
  ];
  return events.flatMap((event) => event ?? []);
}

/** Holds or resumes the planned consultation. Once a seat has started it does not reject: the record says what happened. */
export async function runConsultation(plan: Plan, host: Host, options: RunOptions = {}): Promise<Audit> {
  const { header } = plan;
  const players = await Promise.all(plan.seats.map((seat) => playerOf(seat, plan, host)));
  const chair = plan.chair && (await playerOf(plan.chair, plan, host));
  const inspect = await inspectorFor(header);
  const mask = outputMaskerFor(plan.chair ? [...plan.seats, plan.chair] : plan.seats, subjectMatter(header), host);

  const writer = await openRun(plan, host);
  if (options.mustBeStored && writer.storageFault) {
    await writer.close();
    throw new UsageError(
      "storage",
      `The run cannot be saved (${writer.storageFault}), so nobody could read its result.`,
      "Set SUPERBRAIN_HOME to a writable folder, or run it without --detach.",
    );
  }
  for (const entry of writer.entries) options.onEntry?.(entry);
  const record = (event: RunEvent): void => {
    const entry = writer.append(event);
    options.onEntry?.(entry);
  };
  if (plan.resume) record({ type: "run_resumed" });
  for (const message of players.flatMap(({ backend }) => backend.warnings ?? [])) record({ type: "warning", message });
  options.onOpened?.();

  const cancel = new AbortController();
  const cancelPoll = setInterval(() => writer.stopRequested() && cancel.abort(), CANCEL_POLL_MS);
  const sitting: Sitting = {
    header,
    players,
    chair,
    limits: plan.limits,
    signal: AbortSignal.any([cancel.signal, ...(options.signal ? [options.signal] : [])]),
    mask,
    record,
    inspect,
    audit: () => writer.audit(),
    keepRaw({ seat, round }, { stdout, stderr }) {
      const attempt = writer.entries.filter(
        (entry) => entry.type === "call_started" && entry.seat === seat && entry.round === round,
      ).length;
      writer.saveRaw(`${seat}.round-${round}.attempt-${attempt}`, {
        stdout: mask(stdout).text,
        stderr: mask(stderr).text,
      });
    },
  };
  try {
    const [stopped] = await Promise.all([holdConsultation(sitting), sweepTempFolders(host.env)]);
    const weighing = await tieBreak(writer.audit(), stopped, host);
    if (weighing) record(weighing);
    for (const event of closingEvents(plan, writer.audit(), stopped, sitting, host)) record(event);
  } catch (error) {
    await writer.close();
    throw error;
  } finally {
    clearInterval(cancelPoll);
  }
  return writer.close();
}
