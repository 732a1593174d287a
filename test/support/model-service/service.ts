// A stand-in for the model vendors, on loopback. It speaks four protocols, and a test says what to reply.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropic } from "./anthropic.js";
import { chat } from "./chat.js";
import { gemini } from "./gemini.js";
import type { Answer, FullAnswer, ModelRequest, Protocol, Reply } from "./protocol.js";
import { responses } from "./responses.js";

const PROTOCOLS = [anthropic, responses, chat, gemini];

export type Responder = (request: ModelRequest) => Reply | Promise<Reply>;

export interface ModelService {
  /** Without a path, as in `http://127.0.0.1:4000`. Any prefix before a protocol's own path is accepted. */
  url: string;
  /** Every model request so far, in order of arrival. */
  requests: ModelRequest[];
  /** Assign to it to change the replies from then on. */
  respond: Responder;
  /** Also throws the first error that the responder threw, such as a failed assertion. */
  close(): Promise<void>;
}

function inPieces(text: string): string[] {
  const characters = Array.from(text);
  const size = Math.ceil(characters.length / 3);
  return [0, 1, 2].map((piece) => characters.slice(piece * size, (piece + 1) * size).join("")).filter(Boolean);
}

function withDefaults(answer: Answer, request: ModelRequest, id: string): FullAnswer {
  const pieces = Array.isArray(answer.text) ? answer.text : inPieces(answer.text ?? "");
  return {
    id,
    model: answer.model ?? request.model,
    pieces,
    text: pieces.join(""),
    reasoning: answer.reasoning,
    toolCalls: (answer.toolCalls ?? []).map((call, index) => ({ ...call, id: call.id ?? `call_${id}_${index}` })),
    cut: answer.end === "max_tokens",
    usage: answer.usage ?? { input: 20, output: 10 },
  };
}

function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

/** Kimi follows the prompt with reminders of its own, in the user's role. */
function isFromUser({ role, text }: ModelRequest["messages"][number]): boolean {
  return role === "user" && text.replace(/<system-reminder>.*?<\/system-reminder>/gs, "").trim() !== "";
}

async function receive(incoming: IncomingMessage, protocol: Protocol, path: string) {
  const bytes = await buffer(incoming);
  const arrivedAt = performance.now();
  const raw = bytes.toString();
  const body = JSON.parse(raw);
  const conversation = protocol.read(body, path);
  const lastUserText = conversation.messages.findLast(isFromUser)?.text ?? "";
  const { headers } = incoming;
  return {
    ...conversation,
    protocol: protocol.name,
    path,
    headers,
    raw,
    body,
    bytes: bytes.length,
    arrivedAt,
    lastUserText,
  };
}

export async function startModelService(respond: Responder = () => "OK"): Promise<ModelService> {
  const requests: ModelRequest[] = [];
  const faults: unknown[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url?.split("?")[0] ?? "";
    const protocol = PROTOCOLS.find((candidate) => candidate.path.test(path));
    if (!protocol || incoming.method !== "POST") return sendJson(response, 404, { error: { message: "Not found" } });

    let dropped = false;
    const received = await receive(incoming, protocol, path);
    const clientGone = new Promise<void>((resolve) =>
      response.on("close", () => {
        request.abandoned = !response.writableEnded && !dropped;
        if (request.abandoned) resolve();
      }),
    );
    const request: ModelRequest = { ...received, abandoned: false, clientGone };
    const id = String(requests.push(request));

    const given = await service.respond(request);
    const reply = typeof given === "string" ? { text: given } : given;
    if (reply.delayMs) await Promise.race([sleep(reply.delayMs, undefined, { ref: false }), clientGone]);
    if (request.abandoned) return;

    if ("reset" in reply) {
      dropped = true;
      response.socket?.resetAndDestroy();
    } else if ("status" in reply) {
      const message = reply.message ?? STATUS_CODES[reply.status] ?? "Error";
      sendJson(response, reply.status, reply.body ?? protocol.error(reply.status, message), reply.headers);
    } else {
      const answer = withDefaults(reply, request, id);
      const { content, closing } = request.stream
        ? protocol.stream(answer)
        : { content: [], closing: [JSON.stringify(protocol.whole(answer))] };
      response.writeHead(200, { "content-type": request.stream ? "text/event-stream" : "application/json" });
      for (const event of content) response.write(event);
      await reply.holdEnd;
      dropped = reply.end === "drop";
      // Ending the socket, unlike destroying it, first delivers what was written.
      if (dropped) response.write("\n", () => response.socket?.end());
      else response.end(closing.join(""));
    }
    request.answeredAt = performance.now();
  }

  const server = createServer((incoming, response) =>
    serve(incoming, response).catch((error) => {
      if (incoming.complete) faults.push(error);
      response.destroy();
    }),
  );
  // Codex tries a WebSocket first, and takes this status as the sign to use HTTP.
  server.on("upgrade", (_request, socket) => socket.end("HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n"));
  await once(server.listen(0, "127.0.0.1"), "listening");

  const service: ModelService = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    respond,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
      if (faults.length > 0) throw faults[0];
    },
  };
  return service;
}
