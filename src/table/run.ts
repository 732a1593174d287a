import { readErrorMessage, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { sweepTempFolders } from "../process/temp-folder.js";
import type { Audit } from "../runs/audit.js";
import { CHAIR_STAGE } from "../runs/call-name.js";
import type { Stop } from "../runs/header.js";
import { saveImages } from "../runs/image-store.js";
import type { JournalEntry, RunEvent } from "../runs/journal.js";
import { runFolder } from "../runs/paths.js";
import { RunWriter } from "../runs/run-writer.js";
import { diagnose, TOO_FEW_SEATS } from "./diagnosis.js";
import { runStages, type Table } from "./engine.js";
import type { Plan } from "./plan.js";
import { subjectMatter } from "./request-text.js";
import { createOutputMasker } from "./seating.js";
import type { Stage, TableSeat } from "./stage.js";

export interface ProtocolOptions {
  /** Stops the run. A `StopRequest` as its reason goes into the record. */
  signal?: AbortSignal | undefined;
  /** Hears every entry of the journal from the first, those of a resumed run's past included. */
  onEntry?(entry: JournalEntry): void;
  /** Called once the run is on record and before any seat starts. */
  onOpened?(): void;
  /** For a run that nobody is watching: without its folder, its answers would reach no one. */
  mustBeStored?: boolean;
  /** For runs that share one limit on cost: the dollars that all of them have spent. */
  countSpent?(): number;
}

export interface Protocol {
  seats: readonly TableSeat[];
  stages: readonly Stage[];
  /** What else to record once no seat is running. */
  conclude?(record: Audit, stopped: Stop | undefined): Promise<RunEvent[]>;
}

const CANCEL_POLL_MS = 100;

async function openRun({ header, resume }: Plan, host: Host, mustBeStored = false): Promise<RunWriter> {
  const folder = runFolder(host, header.id);
  const writer = resume ? (await import("../runs/reopen-run.js")).reopenRun(folder) : RunWriter.create(folder, header);
  if (!mustBeStored) return writer;
  if (writer.storageFault) {
    await writer.close();
    throw new UsageError(
      "storage",
      `The run cannot be saved (${writer.storageFault}), so nobody could read its result.`,
      "Set SUPERBRAIN_HOME to a writable folder, or run it without --detach.",
    );
  }
  writer.reserveSpace();
  return writer;
}

/** Returns a warning if it fails. The run itself has the images in memory, and goes on. */
function storeImages({ images = [], resume }: Plan, folder: string): string[] {
  try {
    if (!resume) saveImages(folder, images);
    return [];
  } catch (error) {
    return [`The images could not be saved (${readErrorMessage(error)}), so resume and follow-up will not have them.`];
  }
}

function listClosingEvents(plan: Plan, table: Table, stopped: Stop | undefined, host: Host): RunEvent[] {
  const audit = table.audit();
  const diagnosis = stopped?.reason === "too_few_seats" ? TOO_FEW_SEATS : diagnose(audit, host);
  const { expected } = plan.header;
  const events: (RunEvent | undefined)[] = [
    diagnosis && { type: "diagnosis", ...diagnosis },
    plan.baseline && { type: "baseline_opened", text: table.mask(plan.baseline.text).text },
    { type: "run_finished", stopped },
    expected === undefined || audit.verdict ? undefined : { type: "verdict", verdict: { answer: expected } },
  ];
  return events.flatMap((event) => event ?? []);
}

/** Starts or resumes a planned run. Once a seat has started it does not reject: the record says what happened. */
export async function runProtocol(
  plan: Plan,
  protocol: Protocol,
  host: Host,
  options: ProtocolOptions,
): Promise<Audit> {
  const everyone = plan.chair ? [...plan.seats, plan.chair] : plan.seats;
  const mask = createOutputMasker(everyone, subjectMatter(plan.header), host);
  const writer = await openRun(plan, host, options.mustBeStored);
  const cancel = new AbortController();
  const table: Table = {
    limits: plan.limits,
    signal: AbortSignal.any([cancel.signal, ...(options.signal ? [options.signal] : [])]),
    mask,
    images: plan.images,
    append(event) {
      const entry = writer.append(event);
      options.onEntry?.(entry);
    },
    saveRaw: (name, raw) => writer.saveRaw(name, raw),
    audit: () => writer.audit(),
    countSpent: options.countSpent ?? (() => writer.audit().cost_usd),
    obstacle: () => (options.mustBeStored ? writer.storageStop() : undefined),
  };

  for (const entry of writer.entries) options.onEntry?.(entry);
  const { chair, chair_spec } = plan.header;
  if (plan.resume) table.append({ type: "run_resumed", ...(plan.addsChair && { chair, chair_spec }) });
  const stages = protocol.stages.filter(({ name }) => !plan.addsChair || name === CHAIR_STAGE);
  const warnings = [...(plan.warnings ?? []), ...protocol.seats.flatMap(({ backend }) => backend.warnings ?? [])];
  warnings.push(...storeImages(plan, writer.folder));
  for (const message of warnings) table.append({ type: "warning", message });
  options.onOpened?.();

  const cancelPoll = setInterval(() => writer.stopRequested() && cancel.abort(), CANCEL_POLL_MS);
  try {
    const [stopped] = await Promise.all([runStages(stages, table), sweepTempFolders(host.env)]);
    for (const event of (await protocol.conclude?.(writer.audit(), stopped)) ?? []) table.append(event);
    for (const event of listClosingEvents(plan, table, stopped, host)) table.append(event);
  } catch (error) {
    await writer.close();
    throw error;
  } finally {
    clearInterval(cancelPoll);
  }
  return writer.close();
}
