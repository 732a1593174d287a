import * as z from "zod";
import { runControls } from "../config/library-options.js";
import { CONTINUABLE_TARGET, hasMissingCalls, planResume } from "../consult/resume.js";
import { runConsultation } from "../consult/run.js";
import { sharedFields } from "../consult/table-library.js";
import type { Audit } from "../runs/audit.js";
import type { JournalEntry } from "../runs/journal.js";
import { chooseRun } from "../runs/last-run.js";
import { findRun, waitForRun } from "../runs/stored-run.js";
import { checkOptions, checkText } from "./host.js";
import type { ReadRunOptions, ResumeOptions } from "./options.js";

type OnEntry = (entry: JournalEntry) => void;

const { signal: signalSchema } = runControls;

export async function resumeRun(reference: string, options: ResumeOptions, onEntry: OnEntry): Promise<Audit> {
  const host = checkOptions(options, { signal: signalSchema, limits: sharedFields.limits });
  const run = findRun(chooseRun(checkText(reference, "The run's id"), CONTINUABLE_TARGET, host).id, host);
  if (!hasMissingCalls(run.audit)) return run.audit;
  const plan = planResume(run, host, options.limits);
  const carryOn = plan.header.kind === "review" ? (await import("../review/run.js")).runReview : runConsultation;
  return carryOn(plan, host, { signal: options.signal, onEntry });
}

export async function readStoredRun(reference: string, options: ReadRunOptions, emit: OnEntry): Promise<Audit> {
  const fields = { signal: signalSchema, after: z.int().min(0).optional(), follow: z.boolean().optional() };
  const host = checkOptions(options, fields);
  checkText(reference, "The run's id");
  const { after = Number.NEGATIVE_INFINITY, follow, signal } = options;
  const onEntry: OnEntry = (entry) => {
    if (entry.seq > after) emit(entry);
  };
  if (follow) return waitForRun(reference, host, { signal, onEntry });
  const { entries, audit } = findRun(reference, host);
  entries.forEach(onEntry);
  return audit;
}
