import { basename } from "node:path";
import * as z from "zod";
import type { Host } from "../../base/host.js";
import { findRepository } from "../../base/repository.js";
import { listRuns } from "../../history/list-runs.js";
import { runQuerySchema } from "../../history/run-query.js";
import { auditSchema, statusSchema } from "../../runs/audit.js";
import { defineTool, LOCAL_READ, type McpTool } from "../tool.js";

/** Keeps a page within what a host accepts. */
const MAX_RUNS = 50;

const historySchema = z.object({
  runs: z.array(
    z.object({
      id: z.string(),
      kind: auditSchema.shape.kind,
      status: statusSchema,
      started_at: z.string(),
      question: z.string().describe("Its first 300 characters."),
      seats: z.array(z.object({ id: z.string(), ok: z.boolean() })),
      leader: z.string().nullish().describe("The answer with the most votes; null for a tie."),
      has_verdict: z.boolean(),
      repository: z.string().optional(),
    }),
  ),
  next: z.string().optional().describe("Pass it as before for the next page."),
  unreadable: z.number().describe("Runs that are damaged or from a newer version; superbrain history names them."),
});

function renderHistory({ runs, next, unreadable }: z.output<typeof historySchema>, here: string): string {
  return [
    ...runs.map(({ id, status, repository = here, question }) => {
      const elsewhere = repository === here ? "" : ` in ${basename(repository)}`;
      return `${id} ${status}${elsewhere}: ${question}`;
    }),
    ...(runs.length === 0 ? ["No run matches."] : []),
    ...(next ? [`For older runs, call again with before "${next}".`] : []),
    ...(unreadable ? [`Runs that could not be read: ${unreadable}.`] : []),
  ].join("\n");
}

export function historyTool(host: Host): McpTool {
  return defineTool({
    name: "superbrain_history",
    title: "Search past consultations",
    description: `Lists or searches the user's SuperBrain runs, newest first. Use it when the user refers to an earlier \
consultation, or to find an id that you have lost; then read the run with superbrain_show.`,
    input: runQuerySchema.extend({
      limit: z.int().min(1).max(MAX_RUNS).default(20).describe("At most this many runs."),
    }),
    output: historySchema,
    annotations: LOCAL_READ,
    async run(query) {
      const { runs, next, problems } = await listRuns(query, host);
      const data = { runs, next: next ?? undefined, unreadable: problems.length };
      return { data, text: renderHistory(data, findRepository(host.cwd)) };
    },
  });
}
