import type { Host } from "../base/host.js";
import { counted, grouped, printable, printableLine } from "../base/text.js";
import { describeMaterial } from "../report/material-lines.js";
import type { Audit } from "../runs/audit.js";
import type { Plan } from "../table/plan.js";
import type { TableSeat } from "../table/stage.js";
import { addressPrompt } from "../table/turn.js";
import { describeEstimate } from "./estimate-text.js";
import { type Estimate, estimateRuns } from "./table-estimate.js";
import { prepareSeats } from "./table-seats.js";

export interface DryRun extends Pick<Plan["header"], "masked" | "skipped" | "notes" | "baseline"> {
  dry_run: true;
  seats: {
    id: string;
    label: string;
    model?: string;
    effort?: string;
    instructions?: string;
    available: boolean;
    prompt: string;
    prompt_chars: number;
    prompt_bytes: number;
  }[];
  chair?: { id: string; label: string; model?: string; available: boolean };
  /** Of a review. Each seat's `prompt` then holds the prompts of all parts. */
  parts?: { paths: string[]; prompt_chars: number }[];
  files: Audit["files"];
  estimate: Estimate;
  limits: Plan["limits"];
  warnings: string[];
}

/** What round 1 would send. No seat starts and nothing is stored. */
export async function dryRun(plan: Plan, prompts: readonly string[], host: Host): Promise<DryRun> {
  const { header, limits } = plan;
  const { attachments = [], images = [] } = header;
  const { seats, chair } = await prepareSeats(plan, host);
  const measurePrompt = (seat: TableSeat) => {
    const prompt = prompts.map((part) => addressPrompt(part, seat, images)).join(`\n\n${"-".repeat(72)}\n`);
    return { prompt, prompt_chars: prompt.length, prompt_bytes: Buffer.byteLength(prompt) };
  };
  const seatWarnings = [...seats, ...(chair ? [chair] : [])].flatMap(({ label, backend }) =>
    backend.unavailable ? [`${label}: ${backend.unavailable.message}`] : (backend.warnings ?? []),
  );
  return {
    dry_run: true,
    seats: seats.map((seat, index) => ({
      id: seat.id,
      label: seat.label,
      model: plan.seats[index]?.model,
      effort: plan.seats[index]?.effort,
      instructions: seat.instructions,
      available: !seat.backend.unavailable,
      ...measurePrompt(seat),
    })),
    chair: chair && {
      id: chair.id,
      label: chair.label,
      model: plan.chair?.model,
      available: !chair.backend.unavailable,
    },
    parts: header.review?.parts.map((paths, index) => ({ paths, prompt_chars: prompts[index]?.length ?? 0 })),
    files: [...attachments.map(({ text, diff, ...file }) => file), ...images],
    masked: header.masked,
    skipped: header.skipped,
    notes: header.notes,
    baseline: header.baseline,
    estimate: await estimateRuns(plan, [{ plan, prompts }], host),
    limits,
    warnings: [...new Set([...(plan.warnings ?? []), ...seatWarnings])],
  };
}

export function renderDryRun(preview: DryRun): { summary: string; prompt: string } {
  const [first] = preview.seats;
  const readers = preview.seats.every(({ prompt }) => prompt === first?.prompt) ? "Every seat" : first?.label;
  const lines = [
    "Dry run: nothing was sent.",
    "",
    ...preview.seats.map(
      ({ label, prompt_chars, prompt_bytes }) =>
        `${label} would get ${counted(prompt_chars, "character")} (${grouped(prompt_bytes)} bytes)`,
    ),
    ...preview.seats.flatMap(({ label, instructions }) =>
      instructions ? `${label} alone is told: ${printableLine(instructions)}` : [],
    ),
    ...(preview.chair
      ? [
          `${preview.chair.label} would chair, and get the ${preview.parts ? "findings" : "request with the final answers"}`,
        ]
      : []),
    ...(preview.parts ?? []).map(
      ({ paths, prompt_chars }, index) =>
        `Part ${index + 1}: ${counted(paths.length, "file")}, ${counted(prompt_chars, "character")}`,
    ),
    ...preview.files.map(
      ({ kind, path, bytes }) =>
        `Includes ${kind === "commits" ? "the" : kind} ${printableLine(path)} (${counted(bytes, "byte")})`,
    ),
    ...describeMaterial(preview),
    ...describeEstimate(preview.estimate),
    ...preview.warnings.map((warning) => `Warning: ${printableLine(warning)}`),
  ];
  const prompt = [
    `${readers} would get this in round 1. Round 2 adds the ${preview.parts ? "findings" : "answers"}.`,
    "-".repeat(72),
    first?.prompt ?? "",
  ];
  return { summary: printable(lines.join("\n")), prompt: printable(prompt.join("\n")) };
}
