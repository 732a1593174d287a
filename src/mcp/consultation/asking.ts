// The tools that spend quota. Each hands its run to a background process, which outlives the server.

import * as z from "zod";
import type { Host } from "../../base/host.js";
import { requestSchema } from "../../config/request-schema.js";
import { MAX_SEATS, MIN_SEATS, roundsSchema } from "../../config/schema.js";
import { detachRun } from "../../consult/detach.js";
import { CONTINUABLE_TARGET, hasMissingCalls } from "../../consult/resume.js";
import { findRun } from "../../runs/stored-run.js";
import { effortSchema, secondsSchema } from "../../seats/schemas/common.js";
import { planConfined, planConfinedResume, planConfinedReview } from "../confinement.js";
import { defineTool, type McpCall, type McpTool } from "../tool.js";
import { actOnRun, awaitRun, idSchema, type RunResult, runResultSchema, waitSchema } from "./run-result.js";

/** A range, because some hosts refuse a tool whose schema has an enum of anything but strings. */
const roundCountSchema = z
  .int()
  .min(1)
  .max(2)
  .pipe(z.literal([1, 2]));

const SPENDS_QUOTA = { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true };
const THEN_WAIT = 'If status is "running", call superbrain_wait with the id until it is not.';

const maxCostSchema = z
  .number()
  .positive()
  .optional()
  .describe("Only if the user names a budget: US dollars for the whole run, after which no further call starts.");

const askSchema = requestSchema.omit({ schema_version: true }).extend({
  files: requestSchema.shape.files.describe(
    "Files, images (never masked), folders and globs to send, relative to the project's root. FILE:10-20 is those lines, and FILE:-200 the last 200.",
  ),
  diff: z
    .union([z.boolean(), z.string()])
    .optional()
    .describe("true sends the uncommitted changes; a git revision or range, such as main...HEAD, sends that diff."),
  baseline: z
    .string()
    .optional()
    .describe("Your own answer, as text, formed before asking. It is sealed in the record and no seat sees it."),
  seats: z
    .array(z.string())
    .min(MIN_SEATS)
    .max(MAX_SEATS)
    .optional()
    .describe('Only if the user names them: presets or configured seats as NAME[:MODEL], such as "claude:opus".'),
  table: z.string().optional().describe('Only if the user names one: a table of their config, such as "quick".'),
  effort: effortSchema.optional().describe("Only if the user asks: how hard every seat should reason."),
  max_cost_usd: maxCostSchema,
  rounds: z
    .union([roundCountSchema, z.enum(["auto"])])
    .optional()
    .describe(roundsSchema.description ?? ""),
  wait_s: waitSchema,
});

function ask(input: z.output<typeof askSchema>, call: McpCall, host: Host, earlier?: string): Promise<RunResult> {
  const { diff, baseline, seats, table, effort, max_cost_usd, rounds, wait_s, ...request } = input;
  const options = {
    request,
    diff: diff || undefined,
    baseline,
    seats,
    table,
    effort,
    overrides: { max_cost_usd },
    rounds,
  } as const;
  const start = async (): Promise<string> => detachRun(await planConfined(options, host, earlier), host);
  return awaitRun(start, wait_s, call, host);
}

const reviewSchema = askSchema
  .pick({
    staged: true,
    paths: true,
    exclude: true,
    encoding: true,
    language: true,
    baseline: true,
    seats: true,
    table: true,
    effort: true,
    max_cost_usd: true,
    wait_s: true,
  })
  .extend({
    target: z
      .string()
      .optional()
      .describe(
        "A base branch or commit, or a range such as A..B. By default, this branch and its edits against the default branch.",
      ),
    pr: z
      .union([z.int().positive(), z.string()])
      .optional()
      .describe(
        "The number or URL of a GitHub pull request of this repository, in place of target. Nothing is posted.",
      ),
    focus: z.string().optional().describe("What to look at most closely, without your own view."),
    again: z
      .union([z.boolean(), z.string()])
      .optional()
      .describe("true continues this branch's last review, and says what is fixed, open and new; or that review's id."),
    rounds: roundCountSchema.optional().describe("1 leaves the findings unchecked; by default 2."),
    part_chars: z.int().positive().optional().describe("The size of a part; by default 120000."),
    max_parts: z.int().positive().optional().describe("A change that needs more parts is refused; by default 8."),
  });

function review(input: z.output<typeof reviewSchema>, call: McpCall, host: Host): Promise<RunResult> {
  const { again, rounds, part_chars: partChars, max_parts: maxParts, max_cost_usd, wait_s, ...rest } = input;
  const options = {
    ...rest,
    again: again || undefined,
    rounds,
    partChars,
    maxParts,
    overrides: { max_cost_usd },
  } as const;
  return awaitRun(async () => detachRun(await planConfinedReview(options, host), host), wait_s, call, host);
}

export function askingTools(host: Host): McpTool[] {
  return [
    defineTool({
      name: "superbrain_consult",
      title: "Consult the round table",
      description: `Use only when the user asks for SuperBrain: it spends their quota and sends the material to other \
vendors. Puts one question to two to four AI CLIs, which answer independently and then review each other, and returns \
a digest of their agreement and dissent. Form your own answer first and pass it as baseline; keep it out of the other \
fields. Seats see only what you send, so give every fact that they need. A run takes up to eight minutes. ${THEN_WAIT}`,
      input: askSchema,
      output: runResultSchema,
      annotations: SPENDS_QUOTA,
      run: (input, call) => ask(input, call, host),
    }),
    defineTool({
      name: "superbrain_review",
      title: "Have the round table review a change",
      description: `Use only when the user asks for a SuperBrain review: it spends their quota and sends the change to \
other vendors. Two to four AI CLIs review the change independently, then try to refute each finding. Returns one ranked \
list of findings. With no arguments it reviews the current branch and its edits. After fixing, call it with again. A run \
takes several minutes. ${THEN_WAIT}`,
      input: reviewSchema,
      output: runResultSchema,
      annotations: SPENDS_QUOTA,
      run: (input, call) => review(input, call, host),
    }),
    defineTool({
      name: "superbrain_follow_up",
      title: "Ask the same table more",
      description: `Use only when the user asks for a SuperBrain follow-up: it spends their quota. Starts a new run \
whose seats also get an earlier run's question, context, material and final answers. It has a new id. ${THEN_WAIT}`,
      input: z.strictObject({ id: idSchema, ...askSchema.shape }),
      output: runResultSchema,
      annotations: SPENDS_QUOTA,
      run: ({ id, ...input }, call) =>
        actOnRun(id, CONTINUABLE_TARGET, host, (earlier) => ask(input, call, host, earlier)),
    }),
    defineTool({
      name: "superbrain_resume",
      title: "Finish a consultation or a review",
      description: `Use only when the user asks to finish a SuperBrain run that is partial or failed: it spends their \
quota. Keeps the answers received, and makes only the missing calls. ${THEN_WAIT}`,
      input: z.strictObject({
        id: idSchema,
        timeout_s: secondsSchema.optional().describe("A new time limit for one seat's call, if a seat timed out."),
        max_cost_usd: maxCostSchema,
        wait_s: waitSchema,
      }),
      output: runResultSchema,
      annotations: SPENDS_QUOTA,
      run: ({ id, timeout_s, max_cost_usd, wait_s }, call) => {
        const resume = async (chosen: string): Promise<string> => {
          const run = findRun(chosen, host);
          return hasMissingCalls(run.audit)
            ? detachRun(planConfinedResume(run, host, { timeout_s, max_cost_usd }), host)
            : run.audit.id;
        };
        return actOnRun(id, CONTINUABLE_TARGET, host, (chosen) => awaitRun(() => resume(chosen), wait_s, call, host));
      },
    }),
  ];
}
