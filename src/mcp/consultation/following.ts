// The tools that act on one run and call no model.
import * as z from "zod";
import type { Host } from "../../base/host.js";
import { recordVerdict, resolveSeatOrChair, VERDICT_TARGET } from "../../history/verdict.js";
import { renderMarkdown } from "../../report/markdown.js";
import { buildReport } from "../../report/report.js";
import { composeTranscript } from "../../report/transcript.js";
import { verdictSchema } from "../../runs/header.js";
import { cancelRun, findRun } from "../../runs/stored-run.js";
import { defineTool, LOCAL_READ, LOCAL_WRITE, type McpTool } from "../tool.js";
import {
  actOnRun,
  awaitRun,
  buildRunResult,
  idSchema,
  renderResult,
  runResultSchema,
  waitSchema,
} from "./run-result.js";

/** As much as a digest, which is sized for hosts that take 25,000 tokens. */
const PAGE_CHARS = 24_000;

function cutPage(text: string, offset: number): { answers: string; next_offset?: number } {
  const answers = text.slice(offset, offset + PAGE_CHARS).replace(/[\ud800-\udbff]$/, "");
  const end = offset + answers.length;
  return end < text.length ? { answers, next_offset: end } : { answers };
}

function showTool(host: Host): McpTool {
  return defineTool({
    name: "superbrain_show",
    title: "Show a consultation",
    description: `Returns a SuperBrain run's digest as it stands, without waiting. With seat, round or full, returns \
whole answers instead, a page at a time: use that when the digest has cut an answer that matters.`,
    input: z.strictObject({
      id: idSchema,
      seat: z.string().optional().describe("Only this seat's answers."),
      round: z.int().min(1).optional().describe("Only this round's answers."),
      full: z.boolean().optional().describe("Every answer of every round."),
      offset: z.int().min(0).default(0).describe("The next_offset of the page before."),
    }),
    output: runResultSchema.partial({ digest: true }).extend({
      answers: z.string().optional().describe("In place of the digest, when answers were asked for."),
      next_offset: z.number().optional().describe("Present when there is another page."),
    }),
    annotations: LOCAL_READ,
    async run({ id, seat: name, round, full, offset }) {
      const { audit } = findRun(id, host);
      const result = buildRunResult(audit);
      if (name === undefined && round === undefined && !full) return result;
      const transcript = composeTranscript(buildReport(audit, "mcp"), { seat: resolveSeatOrChair(audit, name), round });
      const page = cutPage(renderMarkdown(transcript), offset);
      const next = page.next_offset ? `For the rest, call again with offset ${page.next_offset}.` : result.data.next;
      const data = { id: audit.id, status: audit.status, next, ...page };
      return { data, text: renderResult(data, page.answers) };
    },
  });
}

export function followingTools(host: Host): McpTool[] {
  return [
    defineTool({
      name: "superbrain_wait",
      title: "Wait for a consultation",
      description: `Waits for a SuperBrain run and returns its digest. If status is still "running", call this again; \
it costs no quota.`,
      input: z.strictObject({ id: idSchema, wait_s: waitSchema }),
      output: runResultSchema,
      annotations: LOCAL_READ,
      run: ({ id, wait_s }, call) => awaitRun(async () => id, wait_s, call, host),
    }),
    showTool(host),
    defineTool({
      name: "superbrain_cancel",
      title: "Cancel a consultation",
      description: `Stops a SuperBrain run when the user asks. The answers received are kept, and superbrain_resume can \
finish it later. A run that has ended is left as it is.`,
      input: z.strictObject({ id: idSchema }),
      output: runResultSchema,
      annotations: { ...LOCAL_WRITE, destructiveHint: true },
      run: async ({ id }) => buildRunResult((await cancelRun(id, host)).audit),
    }),
    defineTool({
      name: "superbrain_verdict",
      title: "Record your decision",
      description: `Records what you decided after a SuperBrain run, beside your sealed baseline. Call it once you have \
weighed the digest. Give answer only when the right answer is known for certain, since it scores the seats.`,
      input: z.strictObject({ id: idSchema, ...verdictSchema.shape }),
      output: runResultSchema,
      annotations: LOCAL_WRITE,
      run: ({ id, ...verdict }) =>
        actOnRun(id, VERDICT_TARGET, host, async (chosen) =>
          buildRunResult(await recordVerdict(chosen, verdict, host)),
        ),
    }),
  ];
}
