import { Hono } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import * as z from "zod";
import { readErrorMessage, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { statusSchema } from "../runs/audit.js";
import { loadRunList } from "./data/run-list.js";
import { createSnippetFinder } from "./data/snippets.js";
import { watchRun } from "./data/watch.js";
import { readAsset, renderServedPage } from "./document.js";
import type { Guard } from "./guard.js";
import { MAX_LISTED_RUNS, type Problem } from "./messages.js";

export interface InspectorSource {
  host: Host;
  /** Awaited before the runs are listed. */
  begin?(): Promise<void>;
}

const RETRY_MS = 1000;

const listQuerySchema = z.object({
  words: z.string().max(1000).optional(),
  status: statusSchema.optional(),
  limit: z.coerce.number().int().min(1).max(MAX_LISTED_RUNS).default(50),
});
const streamQuerySchema = z.object({ after: z.coerce.number().int().min(0).default(0) });

function parseQuery<Value>(schema: z.ZodType<Value>, query: unknown): Value {
  const { data, error } = schema.safeParse(query);
  if (error) throw new UsageError("bad_usage", z.prettifyError(error), "Correct the query.");
  return data;
}

function describeProblem(error: unknown): Problem {
  const hint = error instanceof UsageError ? error.hint : "Check the state folder with: superbrain doctor";
  return { message: readErrorMessage(error), hint };
}

async function sendRun(stream: SSEStreamingApi, reference: string, after: number, host: Host): Promise<void> {
  const left = new AbortController();
  stream.onAbort(() => left.abort());
  let seq = after;
  try {
    for await (const update of watchRun(reference, after, host, left.signal)) {
      seq = update.entries.at(-1)?.seq ?? seq;
      await stream.writeSSE({ event: "update", id: String(seq), retry: RETRY_MS, data: JSON.stringify(update) });
    }
  } catch (error) {
    // An event, because a browser's EventSource shows its page neither the status nor the body of a refusal.
    await stream.writeSSE({ event: "problem", data: JSON.stringify(describeProblem(error)) });
  }
}

export function createRoutes(source: InspectorSource, { token, middleware }: Guard): Hono {
  // Read now, so that an upgrade cannot pair this server with another version's page.
  const script = readAsset("page.js");
  const style = readAsset("page.css");
  const findSnippet = createSnippetFinder(source.host);
  const base = `/${token}/`;
  return new Hono()
    .use(middleware)
    .get(`/${token}`, (context) => context.redirect(base))
    .get(base, (context) => context.html(renderServedPage()))
    .get(`${base}page.js`, (context) => context.body(script, 200, { "Content-Type": "text/javascript; charset=utf-8" }))
    .get(`${base}page.css`, (context) => context.body(style, 200, { "Content-Type": "text/css; charset=utf-8" }))
    .get(`${base}api/runs`, async (context) => {
      const query = parseQuery(listQuerySchema, context.req.query());
      await source.begin?.();
      return context.json(await loadRunList(query, source.host, findSnippet));
    })
    .get(`${base}api/runs/:id/events`, (context) => {
      const { after } = parseQuery(streamQuerySchema, {
        after: context.req.header("last-event-id") ?? context.req.query("after"),
      });
      return streamSSE(context, (stream) => sendRun(stream, context.req.param("id"), after, source.host));
    })
    .onError((error, context) => context.json(describeProblem(error), error instanceof UsageError ? 400 : 500));
}
