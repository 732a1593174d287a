import { connect } from "node:net";
import { WebSocket } from "ws";
import { createJsonLines } from "../../../process/json-lines.js";
import { DRAIN_MS, within } from "../../../process/output.js";
import type { Failed } from "../../events.js";
import { failed } from "../../seat-error.js";
import type { Link } from "../../session/driver.js";
import { MAX_MESSAGE_BYTES } from "../../session/process-link.js";

const UNIX = "unix://";

/** Connects to a running `codex app-server`, which speaks WebSocket on a Unix socket too. */
export function openSocketLink(endpoint: string): Link & { opened: Promise<unknown> } {
  const options = { perMessageDeflate: false, maxPayload: MAX_MESSAGE_BYTES };
  const socket = endpoint.startsWith(UNIX)
    ? new WebSocket("ws://localhost/", { ...options, createConnection: () => connect(endpoint.slice(UNIX.length)) })
    : new WebSocket(endpoint, options);
  const opened = new Promise((resolve) => socket.once("open", resolve));
  const ended = new Promise<Failed>((resolve) => {
    const lose = (reason: string): void =>
      resolve(
        failed(
          "network",
          `No connection to ${endpoint}: ${reason}.`,
          `Start the server with: codex app-server --listen ${endpoint}`,
        ),
      );
    socket.on("error", (error) => lose(error.message)).on("close", () => lose("the server closed it"));
  });
  return {
    send: (message) => void opened.then(() => socket.send(JSON.stringify(message))),
    listen(onMessage) {
      const lines = createJsonLines({ onValue: onMessage });
      socket.on("message", (frame) => lines.write(Buffer.from(`${frame}\n`)));
    },
    opened,
    ended,
    async close() {
      socket.close();
      await within(DRAIN_MS, ended);
      socket.terminate();
    },
  };
}
