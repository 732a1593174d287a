import { createParser, type EventSourceMessage } from "eventsource-parser";
import { parseJson } from "../../base/json.js";
import type { Dialect } from "./dialects.js";
import { normaliseError } from "./service-error.js";

const END_MARK = "[DONE]";

type StreamOutput = TransformStreamDefaultController<string>;

function send(events: unknown[], output: StreamOutput): void {
  for (const event of events) output.enqueue(`data: ${JSON.stringify(event)}\n\n`);
}

/**
 * A successful response as the stream that the providers insist on. It also takes a whole reply in one JSON document,
 * and a last event without its blank line, and it ends at the end mark even if the server keeps the connection.
 */
export function inStrictForm(response: Response, dialect: Dialect): Response {
  if (!response.ok || !response.body) return response;
  const arrived: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: ({ event, data }) => arrived.push({ event, data: data.trim() }) });
  /** Servers mislabel their content, so the first character tells a document from a stream. */
  let opening = "";
  let document = "";

  const strict = new TransformStream<string, string>({
    transform(text, output): void {
      opening ||= text.trimStart().charAt(0);
      if (opening === "{") document += text;
      else parser.feed(text);
      for (const { event, data } of arrived.splice(0)) {
        if (!data && event !== "error") continue;
        if (data === END_MARK) {
          send(dialect.closing(true), output);
          output.terminate();
          return;
        }
        // What is no JSON goes on for the provider to refuse, since it may have been part of the answer.
        send(dialect.repair(normaliseError(parseJson(data) ?? data, event)), output);
      }
    },
    flush(output): void {
      parser.feed("\n\n");
      // A last event that is no JSON was cut short, and that shows as a reply without an end.
      const events = document
        ? dialect.toEvents(normaliseError(parseJson(document)))
        : arrived.flatMap(({ event, data }) => normaliseError(parseJson(data), event) ?? []);
      send(events.flatMap(dialect.repair), output);
      send(dialect.closing(arrived.some(({ data }) => data === END_MARK)), output);
    },
  });
  const body = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(strict);
  return new Response(body.pipeThrough(new TextEncoderStream()), response);
}
