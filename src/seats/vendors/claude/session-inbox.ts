import { randomUUID } from "node:crypto";
import { connect } from "node:net";
import { formatJsonLine } from "../../../base/json-lines.js";

const LIMIT_MS = 5000;

export interface InboxMessage {
  sessionId: string;
  text: string;
  /** Aborts the reply in flight, in place of waiting for it. */
  interrupt: boolean;
}

/**
 * Posts a message to a running Claude. The inbox never answers, so nothing can confirm that it was read.
 * Rejects only if nothing was written.
 */
export function postToInbox(path: string, { sessionId, text, interrupt }: InboxMessage): Promise<void> {
  const message = {
    type: "user",
    from: "superbrain",
    priority: interrupt ? "now" : "next",
    msg_id: randomUUID(),
    session_id: sessionId,
    message: { role: "user", content: text },
  };
  return new Promise((resolve, reject) => {
    let isConnected = false;
    const socket = connect(path, () => {
      isConnected = true;
      socket.end(formatJsonLine(message), () => socket.destroy());
    });
    socket.setTimeout(LIMIT_MS, () => socket.destroy(new Error("it does not take connections")));
    socket.on("error", (error) => isConnected || reject(error)).on("close", () => resolve());
  });
}
