import { resolve } from "node:path";
import { UsageError } from "../../base/errors.js";
import { computeHash } from "../../base/hash.js";
import { expandHome } from "../../base/home.js";
import type { Host } from "../../base/host.js";
import { counted } from "../../base/text.js";
import { type Config, loadConfig } from "../../config/config.js";
import type { Request } from "../../config/request-schema.js";
import { decodeText, readBytes } from "../../config/text-file.js";
import { checkAnswer } from "../../history/verdict.js";
import type { Plan } from "../../table/plan.js";
import { createSeatMasker, seatHash } from "../../table/seating.js";
import { type ConsultInput, draftPlan } from "../plan.js";
import { readAll } from "../request.js";
import { batchSource, type LineText, listRequestLines, parseLine } from "./lines.js";

export interface BatchOptions extends Omit<ConsultInput, "request" | "stdin" | "expected" | "metadata"> {
  /** A path, or `-` for stdin. */
  file: string;
  /** Added to every line's request. */
  additions: Partial<Request>;
}

export interface PlannedLine {
  line: number;
  plan: Plan;
  /** The same whenever the same table would be asked the same thing. */
  fingerprint: string;
}

/** A batch whose every line has passed every check, and that has sent nothing yet. */
export interface Batch {
  /** The file's full path, or "stdin". */
  name: string;
  lines: PlannedLine[];
}

const FAULTS_SHOWN = 10;

export function sha256(value: unknown): string {
  return computeHash(JSON.stringify(value));
}

/** Time limits and `expected` are left out: changing them is no reason to pay for an answer again. */
function fingerprintPlan({ header, seats, chair }: Plan, seed: string | undefined): string {
  const { question, request, attachments = [], workspace, planned_rounds, rounds_auto, quorum, blind } = header;
  const rounds = rounds_auto ? "auto" : planned_rounds;
  const material = attachments.map(({ path, sha256, first_line, text }) =>
    first_line ? [path, sha256, first_line, text.length] : [path, sha256],
  );
  material.push(...(header.images ?? []).map(({ path, sha256 }) => [path, sha256]));
  const table = [seats.map((seat) => seatHash(seat, "")), chair && seatHash(chair, "")];
  return sha256([question, request, material, workspace, rounds, quorum, blind, seed, table]);
}

async function planLine(
  text: LineText,
  name: string,
  options: BatchOptions,
  config: Config,
  host: Host,
): Promise<Plan> {
  const { request, expected } = parseLine(text, name, options.additions);
  try {
    const metadata = { batch: { file: name, line: text.line } };
    const plan = await draftPlan({ ...options, request, metadata }, config, host);
    if (expected !== undefined) {
      const { text: masked } = createSeatMasker(plan.seats, host)(expected);
      plan.header.expected = checkAnswer(masked, plan.header.request?.choices);
    }
    return plan;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(error.code, `${name}:${text.line}: ${error.message}`, error.hint);
  }
}

function refuse(faults: UsageError[], total: number): void {
  const [first] = faults;
  if (!first) return;
  if (faults.length === 1) throw first;
  const lines = faults.slice(0, FAULTS_SHOWN).map(({ message, hint }) => `${message}\n  ${hint}`);
  if (faults.length > FAULTS_SHOWN) lines.push(`And ${faults.length - FAULTS_SHOWN} more.`);
  throw new UsageError(
    first.code,
    [`${faults.length} of ${counted(total, "line")} cannot be asked, so nothing was sent.`, ...lines].join("\n"),
    "A batch file holds one whole request a line, as a JSON object.",
  );
}

/** Reads the file and checks every line. Whatever is wrong, on any line, is one UsageError. */
export async function planBatch(
  options: BatchOptions,
  openStdin: () => AsyncIterable<Buffer>,
  host: Host,
): Promise<Batch> {
  const config = loadConfig(options.config, host);
  // What is wrong with the table or the limits is wrong once, and not on every line.
  await draftPlan({ ...options, request: { question: "?" }, diff: undefined }, config, host);

  const name = options.file === "-" ? "stdin" : resolve(host.cwd, expandHome(options.file, host));
  const source = batchSource(name);
  const texts = listRequestLines(
    decodeText(options.file === "-" ? await readAll(openStdin(), source) : readBytes(source), source),
  );
  if (texts.length === 0)
    throw new UsageError("bad_request", `${name} holds no request.`, 'Write one a line, as in: {"question": "..."}');
  if (/^(\[|\{$)/.test(texts[0]?.text ?? "")) {
    throw new UsageError(
      "bad_request",
      `${name} is a JSON list or indented JSON, and a batch file is JSON Lines.`,
      "Put each whole request on one line, with no [ ] around them. For a list, jq -c '.[]' does that.",
    );
  }

  const lines: PlannedLine[] = [];
  const faults: UsageError[] = [];
  const repeats = new Map<string, number>();
  for (const text of texts) {
    try {
      const plan = await planLine(text, name, options, config, host);
      // A line that is there twice is asked twice.
      const content = fingerprintPlan(plan, options.seed);
      repeats.set(content, (repeats.get(content) ?? 0) + 1);
      lines.push({ line: text.line, plan, fingerprint: `${content}.${repeats.get(content)}` });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      faults.push(error);
    }
  }
  refuse(faults, texts.length);
  return { name, lines };
}
